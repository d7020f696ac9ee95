//! The protocol: the server's state, and what it does with each message.

use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_formats::{Format, layout};
use bt_lang::Errors;
use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types::{self as lsp, LspNotificationMethod as Heard, LspRequestMethod as Asked, Notification as _};
use serde_json::{Value, from_value};

use super::diagnostics::Report;
use super::text::Text;
use super::unit::OWN_FILE;
use super::workspace::{Document, Settings, Workspace};
use super::{assist, navigation, outline, rename, transport, uri};
use crate::failure;

#[derive(PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// Why a request gets no result.
type Refusal = (ErrorCode, String);

pub struct Server {
    phase: Phase,
    workspace: Workspace,
    can_rename_files: bool,
    /// What was last published for each open file.
    reports: HashMap<PathBuf, Report>,
}

impl Server {
    pub fn new(settings: Settings) -> Self {
        let workspace = Workspace::new(settings);
        Self { phase: Phase::Starting, workspace, can_rename_files: false, reports: HashMap::new() }
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    /// Checks each open file whose text, includes or dictionary have changed.
    pub fn publish(&mut self) -> io::Result<()> {
        let workspace = &self.workspace;
        for (path, document) in workspace.documents.iter().filter(|_| self.phase == Phase::Serving) {
            if self.reports.get(path).is_some_and(|report| report.is_current(workspace, path)) {
                continue;
            }
            let report = guarded(|| Report::of(workspace, path)).unwrap_or_else(|| Report::empty(workspace, path));
            let diagnostics = report.findings.iter().map(|finding| finding.diagnostic.clone()).collect();
            publish(document.uri.clone(), Some(document.version), diagnostics)?;
            self.reports.insert(path.clone(), report);
        }
        Ok(())
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let crashed = || Err((ErrorCode::InternalError, format!("`{method}` met a bug of the server's")));
        match guarded(|| self.result(&method, params)).unwrap_or_else(crashed) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, cause)) => Response::new_err(id, code as i32, cause),
        }
    }

    fn result(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let workspace = &self.workspace;
        match (&self.phase, Asked::from(method)) {
            (Phase::Starting, Asked::Initialize) => Ok(self.initialize(&params)),
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has been shut down".into())),
            (_, Asked::Initialize) => Err((ErrorCode::InvalidRequest, "the server is initialized already".into())),
            (_, Asked::Shutdown) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, Asked::TextDocumentCompletion) => serve::<lsp::CompletionRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                Ok(Some(assist::complete(workspace, &path, offset).unwrap_or_default().into()))
            }),
            (_, Asked::TextDocumentHover) => serve::<lsp::HoverRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                Ok(assist::hover(workspace, &path, offset))
            }),
            (_, Asked::TextDocumentDefinition) => serve::<lsp::DefinitionRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                Ok(navigation::definition(workspace, &path, offset).map(|found| lsp::Definition::from(found).into()))
            }),
            (_, Asked::TextDocumentReferences) => serve::<lsp::ReferencesRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                Ok(navigation::references(workspace, &path, offset, params.context.include_declaration))
            }),
            (_, Asked::TextDocumentPrepareRename) => serve::<lsp::PrepareRenameRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                rename::prepare(workspace, &path, offset).map(|range| Some(range.into()))
            }),
            (_, Asked::TextDocumentRename) => serve::<lsp::RenameRequest>(params, |params| {
                let (path, offset) = self.locate(&params.text_document_position_params)?;
                rename::rename(workspace, (&path, offset), &params.new_name, self.can_rename_files).map(Some)
            }),
            (_, Asked::TextDocumentDocumentSymbol) => serve::<lsp::DocumentSymbolRequest>(params, |params| {
                Ok(Some(outline::outline(&self.open(&params.text_document)?.1.text).into()))
            }),
            (_, Asked::TextDocumentFormatting) => serve::<lsp::DocumentFormattingRequest>(params, |params| {
                Ok(format(&self.open(&params.text_document)?.1.text))
            }),
            (_, Asked::TextDocumentCodeAction) => serve::<lsp::CodeActionRequest>(params, |params| {
                let (path, document) = self.open(&params.text_document)?;
                Ok(Some(self.quick_fixes(path, document, params.range)))
            }),
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    /// Only what is needed is read, so that no other capability of an editor's can keep the server from starting.
    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let uris = folders.chain([&params["rootUri"]]).filter_map(Value::as_str);
        self.workspace.folders = uris.map(|folder| uri::to_path(&folder.into())).collect();
        let operations = params["capabilities"]["workspace"]["workspaceEdit"]["resourceOperations"].as_array();
        self.can_rename_files = operations.is_some_and(|operations| operations.contains(&"rename".into()));
        self.phase = Phase::Serving;
        let server_info = Some(lsp::ServerInfo { name: "bt".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        serde_json::json!(lsp::InitializeResult { capabilities: capabilities(), server_info })
    }

    pub fn hear(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let heard = match Heard::from(method.as_str()) {
            _ if self.phase != Phase::Serving => Ok(()),
            Heard::TextDocumentDidOpen => from_value(params).map(|params: lsp::DidOpenTextDocumentParams| {
                let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
                self.store(uri, version, &text);
            }),
            Heard::TextDocumentDidChange => from_value(params).map(|params| self.change(params)),
            Heard::TextDocumentDidClose => match from_value::<lsp::DidCloseTextDocumentParams>(params) {
                Ok(params) => return self.close(params.text_document.uri),
                Err(error) => Err(error),
            },
            _ => Ok(()),
        };
        // A notification has no answer, and editors keep standard error in their logs.
        if let Err(error) = heard {
            failure::tell(&format!("`{method}` is ignored: {error}"));
        }
        Ok(())
    }

    fn store(&mut self, uri: lsp::Uri, version: i32, text: &str) {
        self.workspace.documents.insert(uri::to_path(&uri), Document { uri, version, text: Rc::new(Text::new(text)) });
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        // The server asks for whole texts, so only the last counts.
        let Some(lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
            params.content_changes.last()
        else {
            return failure::tell("a change without the whole text is ignored");
        };
        self.store(params.text_document.text_document_identifier.uri, params.text_document.version, &whole.text);
    }

    fn close(&mut self, uri: lsp::Uri) -> io::Result<()> {
        let path = uri::to_path(&uri);
        self.workspace.documents.remove(&path);
        self.reports.remove(&path);
        publish(uri, None, Vec::new())
    }

    fn open(&self, file: &lsp::TextDocumentIdentifier) -> Result<(&PathBuf, &Document), String> {
        let found = self.workspace.documents.get_key_value(&uri::to_path(&file.uri));
        found.ok_or_else(|| format!("`{}` is not open", file.uri))
    }

    fn locate(&self, place: &lsp::TextDocumentPositionParams) -> Result<(PathBuf, usize), String> {
        let (path, document) = self.open(&place.text_document)?;
        Ok((path.clone(), document.text.offset(place.position)))
    }

    fn quick_fixes(&self, path: &Path, document: &Document, wanted: lsp::Range) -> Vec<lsp::CodeActionResponse> {
        match self.reports.get(path).filter(|report| report.is_current(&self.workspace, path)) {
            Some(published) => published.quick_fixes(document, wanted),
            None => Report::of(&self.workspace, path).quick_fixes(document, wanted),
        }
    }
}

fn capabilities() -> lsp::ServerCapabilities {
    let trigger_characters = Some([".", ":", "(", "\"", "/"].map(String::from).into());
    let change = Some(lsp::TextDocumentSyncKind::Full);
    let sync = lsp::TextDocumentSyncOptions { open_close: Some(true), change, ..Default::default() };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        ..Default::default()
    }
}

/// A panic is a bug, which standard error will show. It must not cost the user the server.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn serve<R: lsp::Request>(
    params: Value,
    handler: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Result<Value, Refusal> {
    let params = from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    Ok(serde_json::json!(handler(params).map_err(|cause| (ErrorCode::RequestFailed, cause))?))
}

fn publish(uri: lsp::Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) -> io::Result<()> {
    let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
    transport::send(Notification::new(lsp::PublishDiagnosticsNotification::METHOD.into(), params))
}

/// `None` for a text with a mistake. That is underlined already, and an error would interrupt each save.
fn format(text: &Text) -> Option<Vec<lsp::TextEdit>> {
    let old = Some(&text.content).filter(|old| bt_formats::detect(old) == Format::Bt)?;
    let new = layout::script(old, OWN_FILE, &mut Errors::default())?;
    Some(if new == *old { Vec::new() } else { vec![text.edit(0..old.len(), &new)] })
}
