use super::wire::decode;
use crate::bindings::GuestResult;
use crate::bindings::imports::http::{self, Request, Response};
use crate::sandbox::Invocation;

impl http::Host for Invocation {
    async fn send(
        &mut self,
        Request { method, url, headers, body, secrets }: Request,
        options: String,
    ) -> GuestResult<Response> {
        let request = backlot_gate::http::Request { method, url, headers, body: body.into(), secrets };
        let (gate, options) = (self.gate(), decode(&options)?);
        let response = self.until_cancelled(backlot_gate::http::send(&gate, request, &options)).await?;
        Ok(Response { status: response.status, url: response.url, headers: response.headers, body: response.body })
    }
}
