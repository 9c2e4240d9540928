//! `termbase serve`, and plain requests to it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use super::Sandbox;

pub struct Site {
    pub port: u16,
    server: Child,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Site {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Self {
        Self::listening(sandbox, "127.0.0.1:0", flags)
    }

    pub fn listening(sandbox: &Sandbox, address: &str, flags: &str) -> Self {
        let mut command = sandbox.command(&format!("serve --quiet --listen {address} {flags}"));
        let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let url = lines.next().expect("the server's address").unwrap();
        let port = url::Url::parse(&url).unwrap().port().unwrap();
        Self { port, server }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let mut request = Request::builder().method(method).uri(self.url(path));
        if !headers.iter().any(|header| header.0 == "content-type") {
            request = request.header("content-type", "application/json");
        }
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let config = ureq::Agent::config_builder().http_status_as_error(false);
        let agent = config.proxy(None).build().new_agent();
        let response = match body {
            "" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: String::from_utf8_lossy(&body.read_to_vec().unwrap()).into(),
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, route: &str, body: &Value) -> Reply {
        self.send("POST", &format!("api/{route}"), &[], &body.to_string())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl Reply {
    #[track_caller]
    pub fn says(self, status: u16, text: &str) -> Self {
        assert!(
            self.status == status && self.body.contains(text),
            "expected status {status} and {text:?}, but got {self:#?}"
        );
        self
    }

    /// The answer to a request that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.says(200, "").body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}
