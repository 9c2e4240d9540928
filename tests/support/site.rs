//! `termbase serve`, and plain requests to it.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::thread;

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

/// Starts a reverse proxy that puts each site under a path of one host, and returns its address.
pub fn proxy(sites: [(&'static str, &Site); 2]) -> String {
    let ports = sites.map(|(path, site)| (path, site.port));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let pass_on = move |mut browser: TcpStream| -> io::Result<()> {
        let mut request = BufReader::new(browser.try_clone()?);
        let mut line = String::new();
        request.read_line(&mut line)?;
        let Some((path, port)) = ports.iter().find(|it| line.contains(&format!(" {}", it.0)))
        else {
            return Ok(());
        };
        let mut server = TcpStream::connect(("127.0.0.1", *port))?;
        // The next request may be for the other site, so it needs a connection of its own.
        write!(
            server,
            "{}connection: close\r\n",
            line.replacen(path, "/", 1)
        )?;
        for header in (&mut request).lines() {
            let header = header?;
            if !header.to_lowercase().starts_with("connection:") {
                write!(server, "{header}\r\n")?;
            }
            if header.is_empty() {
                break;
            }
        }
        let mut answer = server.try_clone()?;
        thread::spawn(move || io::copy(&mut request, &mut server));
        io::copy(&mut answer, &mut browser)?;
        browser.shutdown(Shutdown::Both)
    };
    thread::spawn(move || {
        for browser in listener.incoming().flatten() {
            thread::spawn(move || pass_on(browser));
        }
    });
    address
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
