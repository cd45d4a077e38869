//! The gateway as an MCP server. The protocol has a thread of its own, and hands each call to the thread that owns
//! the play, so calls are served one at a time and in order.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};
use tapsight::Result;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::runtime::Runtime;
use tokio::sync::oneshot;

use crate::fingerprint::{Build, hex};
use crate::gateway::{Answer, Gateway, Opening};
use crate::log::{Entry, Start, VERSION};
use crate::{Game, Program, process, refused, unreadable};

/// The same for every game, so that they give nothing away.
pub(crate) const TOOLS: &str = include_str!("../templates/tools.json");
/// How long a client's handshake is held back, so that a game that cannot start is a server that does not. Clients
/// give up after ten seconds or more, and a long replay may take that.
const START_WAIT: Duration = Duration::from_secs(5);
/// How soon Ctrl-C, a limit or a player's end is noticed.
pub(crate) const POLL: Duration = Duration::from_millis(20);
/// These clients show their model nothing but the structured content of a result that has any. The text says the same.
const STRUCTURE_HIDES_PICTURE: [&str; 2] = ["claude-code", "codex"];
const TOKEN_BYTES: usize = 16;
/// A player sends its token at once.
const TOKEN_WAIT: Duration = Duration::from_secs(10);

/// A call on its way to the gateway.
pub(crate) struct Call {
    tool: String,
    arguments: Map<String, Value>,
    answer: oneshot::Sender<Answer>,
}

impl Call {
    pub fn put_to(self, gateway: &mut Gateway) -> Result<()> {
        // A client that has gone finds the result under its request's id.
        gateway.call(&self.tool, self.arguments).map(|answer| drop(self.answer.send(answer)))
    }
}

#[derive(Clone)]
struct Server(Sender<Call>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tapsight", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(serde_json::from_str(TOOLS).expect("the tools are well formed")))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (answer, answered) = oneshot::channel();
        // A gateway that has gone shows below.
        let _ =
            self.0.send(Call { tool: request.name.into(), arguments: request.arguments.unwrap_or_default(), answer });
        let Answer { value, picture } =
            answered.await.map_err(|_| ErrorData::internal_error("The gateway has stopped.", None))?;
        let mut result = match value.get("error") {
            Some(_) => CallToolResult::structured_error(value),
            None => CallToolResult::structured(value),
        };
        let client = context.client_info().map(|client| client.name).unwrap_or_default();
        if picture.is_some() && STRUCTURE_HIDES_PICTURE.iter().any(|name| client.starts_with(name)) {
            result.structured_content = None;
        }
        result.content.extend(picture.map(|jpeg| ContentBlock::image(BASE64_STANDARD.encode(jpeg), "image/jpeg")));
        Ok(result.into())
    }
}

impl Server {
    /// Serves one client until it goes.
    async fn attend(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) {
        if let Ok(service) = self.serve((input, output)).await {
            // However it went, there is no one left to tell.
            let _ = service.waiting().await;
        }
    }
}

pub(crate) fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refused)
}

/// Serves one play of `game` on standard input and output, until the client goes or `interrupted` is set. A play that
/// is in `out` already goes on.
pub fn serve(game: &Game, out: &Path, program: &Program, interrupted: &AtomicBool) -> Result<()> {
    game.check()?;
    let opening = Opening::new(out)?;
    if opening.history.start.is_none() {
        crate::origin::claim(out)?;
    }
    let stored = game.is_private().then(|| (game.clone(), game.base.clone()));
    let start =
        Start { version: VERSION, build: Build::of(game, program, None, Some(out))?, game: stored, ..Start::default() };
    let ((calls, called), (ready, is_ready), runtime) = (mpsc::channel(), mpsc::channel::<()>(), runtime()?);
    thread::spawn(move || {
        if is_ready.recv_timeout(START_WAIT) != Err(RecvTimeoutError::Disconnected) {
            runtime.block_on(Server(calls).attend(tokio::io::stdin(), tokio::io::stdout()));
        }
        // A read of standard input cannot be broken off.
        runtime.shutdown_background();
    });
    let mut gateway = opening.start(game, start, &process::secrets(&game.env), false)?;
    let _ = ready.send(());
    while !interrupted.load(Ordering::Relaxed) {
        match called.recv_timeout(POLL) {
            Ok(call) => Call::put_to(call, &mut gateway)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    gateway.write(Entry::End { cut_short: Some("the client left".into()) })
}

/// A gateway's door on loopback, in a round. A player that started the gateway itself would have to be told the game's
/// command and the log's folder. It closes when this is dropped.
pub(crate) struct Door {
    /// The address, and the token that opens it.
    pub ticket: String,
    pub calls: Receiver<Call>,
    _open: oneshot::Sender<()>,
}

impl Door {
    pub fn open() -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| refused(format_args!("cannot listen on loopback: {cause}"));
        let (runtime, mut token) = (runtime()?, [0; TOKEN_BYTES]);
        getrandom::fill(&mut token).map_err(|cause| failed(&cause))?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind(SocketAddr::from(([127, 0, 0, 1], 0))));
        let listener = listener.map_err(|cause| failed(&cause))?;
        let token = hex(&token);
        let ticket = format!("{} {token}", listener.local_addr().map_err(|cause| failed(&cause))?);
        let ((sender, calls), (open, closed)) = (mpsc::channel(), oneshot::channel());
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(admit(stream, token.clone(), Server(sender.clone())));
            }
        });
        thread::spawn(move || runtime.block_on(closed));
        Ok(Self { ticket, calls, _open: open })
    }
}

async fn admit(mut stream: tokio::net::TcpStream, token: String, server: Server) {
    let mut given = vec![0; token.len()];
    let read = tokio::time::timeout(TOKEN_WAIT, stream.read_exact(&mut given)).await;
    if matches!(read, Ok(Ok(_))) && given == token.as_bytes() && stream.set_nodelay(true).is_ok() {
        let (input, output) = stream.into_split();
        server.attend(input, output).await;
    }
}

/// Goes through the door whose ticket is in this file.
pub(crate) fn enter(ticket: &Path) -> Result<TcpStream> {
    let text = std::fs::read_to_string(ticket).map_err(|cause| unreadable(ticket, cause))?;
    let parts = text.split_once(' ').and_then(|(address, token)| Some((address.parse::<SocketAddr>().ok()?, token)));
    let (address, token) = parts.ok_or_else(|| unreadable(ticket, "it is no ticket"))?;
    let enter = || -> io::Result<TcpStream> {
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.write_all(token.as_bytes()).map(|()| stream)
    };
    enter().map_err(|cause| refused(format_args!("the round is no longer there: {cause}")))
}

/// Joins standard input and output to a round's gateway. This is the server that a player's MCP client starts.
pub fn relay(ticket: &Path) -> Result<()> {
    fn copy(from: impl BufRead, mut to: impl Write) -> io::Result<()> {
        from.split(b'\n').try_for_each(|line| to.write_all(&[&line?[..], b"\n"].concat()).and_then(|()| to.flush()))
    }
    let stream = enter(ticket)?;
    let outward = stream.try_clone().map_err(refused)?;
    thread::spawn(move || (copy(io::stdin().lock(), &outward), outward.shutdown(Shutdown::Write)));
    copy(BufReader::new(stream), io::stdout()).map_err(refused)
}
