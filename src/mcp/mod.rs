//! Corbel's tools for another agent, over the Model Context Protocol on standard input and output.

mod tools;

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Semaphore;

use crate::finding::Stop;
use crate::store::Home;
use tools::Desk;

const INSTRUCTIONS: &str = "Corbel draws structural cross-sections and solves building frames. Put in a spec only what \
    the engineer stated: Corbel applies defaults and lists each one. Use `calc` for arithmetic, `search` for section \
    names and rules, and `check` before `build`. Show the engineer every assumption and every check that fails.";

/// Serves until standard input ends. Each build gets a new numbered folder under `out`.
pub fn serve(home: Home, out: PathBuf) -> Result<(), Stop> {
    let failed = |error: &dyn std::fmt::Display| {
        Stop::Failed(format!("The MCP server stopped: {error}. Start `corbel mcp` from an MCP client."))
    };
    let out = std::path::absolute(&out).map_err(|error| crate::store::failure("find", &out, &error))?;
    // With no I/O driver the runtime opens no socket, not even a pair of its own.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|error| failed(&error))?;
    let server = Server { desk: Arc::new(Desk { home, out }), building: Semaphore::new(1) };
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // A read of standard input cannot be interrupted, so it is not waited for.
    runtime.shutdown_background();
    served
}

struct Server {
    desk: Arc<Desk>,
    /// One solve uses every core, so builds take turns.
    building: Semaphore,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("corbel", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let _turn = if request.name == "build" { Some(self.building.acquire().await) } else { None };
        let (desk, name, arguments) = (self.desk.clone(), request.name.clone(), request.arguments.unwrap_or_default());
        let call = move || desk.call(&name, arguments.into(), &|_, _| !context.ct.is_cancelled());
        let ended = tokio::task::spawn_blocking(call).await;
        let result = ended.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let result =
            result.ok_or_else(|| ErrorData::invalid_params(format!("Unknown tool: {}", request.name), None))?;
        let is_done = result["status"] == "done";
        Ok(if is_done { CallToolResult::structured(result) } else { CallToolResult::structured_error(result) }.into())
    }
}
