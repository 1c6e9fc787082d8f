//! Headless Chromium, driven through its DevTools protocol over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// Chromium takes its pipes as the descriptors 3 and 4, and as root starts only without its sandbox.
const LAUNCH: &str = r#"
[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
exec "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe 3<&0 4>&1 </dev/null >/dev/null 2>&1
"#;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Json>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Option<Self> {
        let (chromium, profile) = (super::tool("chromium")?, TempDir::new().unwrap());
        let mut command = Command::new("sh");
        command
            .args(["-c", LAUNCH, "sh"])
            .arg(chromium)
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for method in ["Page.enable", "Runtime.enable", "Log.enable"] {
            browser.call(method, json!({}));
        }
        Some(browser)
    }

    fn send(&mut self, method: &str, parameters: Json) -> std::io::Result<()> {
        let mut message = json!({ "id": 1, "method": method, "params": parameters });
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0")
    }

    /// Fails the test on an error in the page, such as a request that its policy refuses.
    fn receive(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let message: Json = serde_json::from_slice(&bytes).unwrap();
            let is_error = message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
                || !message["error"].is_null()
                || !message["result"]["exceptionDetails"].is_null();
            assert!(!is_error, "{message}");
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn call(&mut self, method: &str, parameters: Json) -> Json {
        self.send(method, parameters).unwrap();
        self.receive(|message| message["id"] == 1)["result"].take()
    }

    pub fn open(&mut self, path: &Path) {
        self.call("Page.navigate", json!({ "url": format!("file://{}", path.display()) }));
        while self.value("location.protocol + document.readyState") != "file:complete" {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }

    pub fn value(&mut self, expression: &str) -> Json {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
    }

    pub fn click(&mut self, selector: &str) {
        let corner =
            self.value(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        let [x, y] = ["x", "y"].map(|axis| corner[axis].as_f64().unwrap() + 10.0);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// As it is shown.
    pub fn text(&mut self, id: &str) -> String {
        self.value(&format!("document.getElementById('{id}').innerText")).as_str().unwrap().into()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        if self.send("Browser.close", json!({})).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
