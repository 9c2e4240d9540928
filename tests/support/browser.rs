//! Headless Chromium, driven through the `chromedriver` on the `PATH`.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use fantoccini::actions::{
    InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction,
};
use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const TAB: char = '\u{e004}';

pub struct Browser {
    client: Client,
    runtime: Runtime,
    driver: Child,
    downloads: TempDir,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut driver = Command::new("chromedriver");
        let driver = driver.arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver; Debian has it in chromium-driver");
        let mut output = BufReader::new(driver.stdout.take().unwrap());
        let port = (&mut output).lines().find_map(|line| {
            let line = line.unwrap();
            let (_, port) = line.split_once("started successfully on port ")?;
            Some(port.trim_end_matches('.').to_owned())
        });
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --disable-dev-shm-usage \
            --no-proxy-server --window-size=1280,900";
        let mut flags = Vec::from_iter(flags.split_whitespace());
        flags.extend(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let downloads = TempDir::new().unwrap();
        let preferences = json!({"download.default_directory": downloads.path()});
        let options = [(
            "goog:chromeOptions".into(),
            json!({"args": flags, "prefs": preferences}),
        )];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(options.into_iter().collect());
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().build().unwrap();
        let address = format!("http://127.0.0.1:{}", port.expect("chromedriver's port"));
        let browser = Self {
            client: runtime.block_on(builder.connect(&address)).unwrap(),
            runtime,
            driver,
            downloads,
        };
        browser.go(url);
        browser
    }

    pub fn go(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.client.refresh()).unwrap();
    }

    /// Takes some steps in a new tab, and comes back to this one.
    pub fn in_another_tab(&self, url: &str, steps: impl FnOnce()) {
        let first = self.runtime.block_on(self.client.window()).unwrap();
        let other = self.runtime.block_on(self.client.new_window(true)).unwrap();
        let switch = |tab| {
            let switched = self.client.switch_to_window(tab);
            self.runtime.block_on(switched).unwrap();
        };
        switch(other.handle);
        self.go(url);
        steps();
        switch(first);
    }

    pub fn resize(&self, width: u32, height: u32) {
        let resized = self.client.set_window_size(width, height);
        self.runtime.block_on(resized).unwrap();
    }

    pub fn url(&self) -> String {
        let url = self.runtime.block_on(self.client.current_url());
        url.unwrap().into()
    }

    /// Presses each key, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let strokes =
            (keys.chars()).flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let actions = strokes.fold(KeyActions::new("keyboard".into()), InputSource::then);
        let pressed = self.client.perform_actions(actions);
        self.runtime.block_on(pressed).unwrap();
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        let element = self.element(selector);
        self.runtime.block_on(element.click()).unwrap();
    }

    #[track_caller]
    pub fn double_click(&self, selector: &str) {
        let (element, button) = (self.element(selector), MOUSE_BUTTON_LEFT);
        let (duration, x, y) = (None, 0.0, 0.0);
        let click = || [PointerAction::Down { button }, PointerAction::Up { button }];
        let aim = [PointerAction::MoveToElement {
            element,
            duration,
            x,
            y,
        }];
        let steps = aim.into_iter().chain(click()).chain(click());
        let actions = steps.fold(MouseActions::new("mouse".into()), InputSource::then);
        (self.runtime.block_on(self.client.perform_actions(actions))).unwrap();
    }

    /// Clicks the first button with this text in the notices about unsaved verdicts.
    #[track_caller]
    pub fn settle(&self, label: &str) {
        self.wait("#trouble button", |labels| {
            labels.iter().any(|it| it == label)
        });
        let path = format!("//*[@id='trouble']//button[.='{label}']");
        let button = self
            .runtime
            .block_on(self.client.find(Locator::XPath(&path)));
        self.runtime.block_on(button.unwrap().click()).unwrap();
    }

    /// Answers the browser's own question with OK or Cancel, and returns the question.
    #[track_caller]
    pub fn answer(&self, agrees: bool) -> String {
        let question = soon("a question", || {
            self.runtime.block_on(self.client.get_alert_text()).ok()
        });
        match agrees {
            true => self.runtime.block_on(self.client.accept_alert()).unwrap(),
            false => self.runtime.block_on(self.client.dismiss_alert()).unwrap(),
        }
        question
    }

    /// Whether the page would have the browser ask before leaving it. The driver hides that question.
    pub fn warns_of_leaving(&self) -> bool {
        self.script("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))") == true
    }

    #[track_caller]
    pub fn downloaded(&self, name: &str) -> String {
        let read = || std::fs::read_to_string(self.downloads.path().join(name)).ok();
        soon(name, || read().filter(|text| !text.is_empty()))
    }

    /// What a field holds.
    #[track_caller]
    pub fn value(&self, selector: &str) -> String {
        let field = self.element(selector);
        self.runtime.block_on(field.prop("value")).unwrap().unwrap()
    }

    #[track_caller]
    pub fn choose(&self, selector: &str, label: &str) {
        let list = self.element(selector);
        self.runtime.block_on(list.select_by_label(label)).unwrap();
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        let field = self.element(selector);
        self.runtime.block_on(field.clear()).unwrap();
        self.runtime.block_on(field.send_keys(text)).unwrap();
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Element {
        self.wait(selector, |found| !found.is_empty());
        let found = self.client.find(Locator::Css(selector));
        self.runtime.block_on(found).unwrap()
    }

    pub fn script(&self, script: &str) -> Value {
        let done = self.client.execute(script, Vec::new());
        self.runtime.block_on(done).unwrap()
    }

    /// The texts of the visible elements that match, once the page has loaded and they pass a test.
    #[track_caller]
    pub fn wait(&self, selector: &str, is_ready: impl Fn(&[String]) -> bool) -> Vec<String> {
        let script = "return document.readyState !== 'complete' ? null :
            [...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())
                .map((it) => it.textContent.trim())";
        let started = Instant::now();
        loop {
            // It fails while one page replaces another.
            let found = self.client.execute(script, vec![selector.into()]);
            let found = self.runtime.block_on(found).unwrap_or_default();
            match serde_json::from_value::<Vec<String>>(found) {
                Ok(texts) if is_ready(&texts) => return texts,
                other => assert!(
                    started.elapsed() < PATIENCE,
                    "{selector} is still {other:?}"
                ),
            }
            thread::sleep(Duration::from_millis(25));
        }
    }

    #[track_caller]
    pub fn sees(&self, selector: &str, expected: &[&str]) {
        self.wait(selector, |texts| texts == expected);
    }

    #[track_caller]
    pub fn sees_part(&self, selector: &str, part: &str) {
        self.wait(selector, |texts| {
            texts.iter().any(|text| text.contains(part))
        });
    }
}

#[track_caller]
fn soon<T>(what: &str, look: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(started.elapsed() < PATIENCE, "{what} has not come"),
        }
        thread::sleep(Duration::from_millis(25));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.clone().close());
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
