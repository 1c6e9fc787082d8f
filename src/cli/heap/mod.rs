//! Asks Linux to back the heap with huge pages, since page faults are a fifth of a short run.

#![allow(unsafe_code)]

mod blocks;

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// From this size on, glibc gives a block a mapping of its own, which can grow without a copy.
const MAPPED: usize = 32 << 20;
/// The start of the heap. Untouched, it costs nothing.
const ADVISED: usize = MAPPED - HUGE_PAGE;

pub fn prefer_huge_pages() {
    // SAFETY: these only tune the allocator: keep large blocks on the heap, and keep what is freed.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAPPED as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * ADVISED as i32);
    }
    let mut block = Box::<[u8]>::new_uninit_slice(ADVISED);
    let skipped = block.as_ptr().align_offset(HUGE_PAGE);
    let advised = &mut block[skipped..];
    // SAFETY: the range is within a block that this function owns, and the advice changes no contents.
    unsafe { libc::madvise(advised.as_mut_ptr().cast(), advised.len(), libc::MADV_HUGEPAGE) };
    // The rest of the block goes back to the heap, from where it is handed out next.
    let mut kept = block.into_vec();
    kept.truncate(skipped + blocks::RESERVE);
    blocks::use_reserve(Box::leak(kept.into_boxed_slice()).last_chunk_mut().expect("it is that long"));
}

/// Asks for huge pages behind a large block that the system has just given, and gives it back.
#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= 2 * HUGE_PAGE && !block.is_null() {
        // With whole pages, a block that has a mapping of its own stays in one piece and can still be moved.
        let start = block.map_addr(|address| address & !(PAGE - 1));
        // SAFETY: the advice changes no contents.
        unsafe { libc::madvise(start.cast(), size + (block.addr() - start.addr()), libc::MADV_HUGEPAGE) };
    }
    block
}

/// Whether the system might copy a growing block to small pages, before they could be advised.
#[inline]
fn is_better_moved(size: usize, new_size: usize) -> bool {
    size < MAPPED && new_size >= size.max(ADVISED / 4)
}
