//! Keeps small blocks of memory for use again, since a puzzle takes and frees thousands of them.
//!
//! Each thread has a shelf for each size. A block on a shelf is in no use, has that size, and starts with
//! the address of the next. It came from the system with that size, or else from the reserve.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{advised, is_better_moved};

/// Sizes are rounded up to a multiple of this, which is also the alignment of every block.
const STEP: usize = 16;
const SHELVES: usize = 64;
/// A shelf with more bytes than this gives blocks back, so a thread that only frees does not hoard them.
const FULL: usize = 128 << 10;
pub const RESERVE: usize = 768 << 10;

/// Where the reserve ends. It is set once, before any block is cut from it.
static RESERVE_END: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static BLOCKS: Blocks = Blocks;

struct Blocks;

struct Shelf {
    top: Cell<*mut u8>,
    bytes: Cell<usize>,
}

/// Empties a thread's shelves when it ends.
struct Sweeper;

thread_local! {
    static OWN: [Shelf; SHELVES] =
        const { [const { Shelf { top: Cell::new(null_mut()), bytes: Cell::new(0) } }; SHELVES] };
    /// The rest of the reserve and its length, in the one thread that has it.
    static UNCUT: Cell<(*mut u8, usize)> = const { Cell::new((null_mut(), 0)) };
    static SWEEPER: Sweeper = const { Sweeper };
}

/// Has this thread cut its first blocks from `reserve`. Only the first call counts.
pub fn use_reserve(reserve: &'static mut [MaybeUninit<u8>; RESERVE]) {
    let (end, skipped) = (reserve.as_ptr_range().end.addr(), reserve.as_ptr().align_offset(STEP));
    if RESERVE_END.compare_exchange(0, end, Relaxed, Relaxed).is_ok() {
        UNCUT.set((reserve[skipped..].as_mut_ptr().cast(), RESERVE - skipped));
    }
}

#[inline(always)]
fn shelf_for(layout: Layout) -> Option<usize> {
    Some((layout.size() - 1) / STEP).filter(|&shelf| shelf < SHELVES && layout.align() <= STEP)
}

#[inline(always)]
fn size_on(shelf: usize) -> usize {
    (shelf + 1) * STEP
}

fn is_reserved(block: *mut u8) -> bool {
    RESERVE_END.load(Relaxed).wrapping_sub(block.addr() + 1) < RESERVE
}

#[inline(always)]
fn take(shelf: usize) -> Option<*mut u8> {
    OWN.with(|own| {
        let Shelf { top, bytes } = &own[shelf];
        let block = Some(top.get()).filter(|block| !block.is_null())?;
        // SAFETY: a block on a shelf starts with the address of the next.
        top.set(unsafe { block.cast::<*mut u8>().read() });
        bytes.set(bytes.get() - size_on(shelf));
        Some(block)
    })
}

#[inline(never)]
fn new_block(size: usize) -> *mut u8 {
    let (uncut, length) = UNCUT.get();
    if size <= length {
        UNCUT.set((uncut.wrapping_add(size), length - size));
        return uncut;
    }
    if uncut.is_null() {
        // This fails only while the thread is ending, and then a few blocks are lost.
        let _ = SWEEPER.try_with(|_| ());
    }
    // SAFETY: the size is a small multiple of `STEP`, which is a power of two.
    unsafe { System.alloc(Layout::from_size_align_unchecked(size, STEP)) }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        for shelf in 0..SHELVES {
            for block in std::iter::from_fn(|| take(shelf)).filter(|&block| !is_reserved(block)) {
                // SAFETY: it came from the system with this layout.
                unsafe { System.dealloc(block, Layout::from_size_align_unchecked(size_on(shelf), STEP)) };
            }
        }
    }
}

// SAFETY: a layout always leads to the same shelf, whose blocks fit it, or always to the system.
unsafe impl GlobalAlloc for Blocks {
    // Inlined, these two would make the program a sixth larger, and so slower to start.
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match shelf_for(layout) {
            Some(shelf) => take(shelf).unwrap_or_else(|| new_block(size_on(shelf))),
            None => advised(unsafe { System.alloc(layout) }, layout.size()),
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some(shelf) = shelf_for(layout) else { return unsafe { System.dealloc(block, layout) } };
        OWN.with(|own| unsafe {
            let (Shelf { top, bytes }, size) = (&own[shelf], size_on(shelf));
            if bytes.get() > FULL && !is_reserved(block) {
                return System.dealloc(block, Layout::from_size_align_unchecked(size, STEP));
            }
            block.cast::<*mut u8>().write(top.replace(block));
            bytes.set(bytes.get() + size);
        });
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if shelf_for(layout).is_none() {
            return advised(unsafe { System.alloc_zeroed(layout) }, layout.size());
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (shelf_for(old), shelf_for(new)) {
            (None, None) if !is_better_moved(old.size(), size) => {
                advised(unsafe { System.realloc(block, old, size) }, size)
            }
            (Some(from), Some(to)) if from == to => block,
            _ => unsafe {
                let moved = self.alloc(new);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(old.size()));
                    self.dealloc(block, old);
                }
                moved
            },
        }
    }
}

#[test]
fn blocks_keep_their_contents_across_sizes_and_threads() {
    use_reserve(Box::leak(Box::new([MaybeUninit::uninit(); RESERVE])));
    let churn = |mut blocks: Vec<Vec<u8>>, seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..30_000 {
            let (at, length) = (random.usize(..blocks.len()), random.usize(..2 * STEP * SHELVES));
            assert!(blocks[at].iter().all(|&byte| byte == at as u8));
            if random.bool() {
                blocks[at] = vec![0; length];
                blocks[at].iter_mut().for_each(|byte| *byte += at as u8);
            }
            blocks[at].resize(length, at as u8);
            blocks[at].shrink_to_fit();
        }
        blocks
    };
    let blocks = churn(vec![Vec::new(); 5000], 1);
    let blocks = std::thread::spawn(move || churn(blocks, 2)).join().unwrap();
    churn(blocks, 3);
}
