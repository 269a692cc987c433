use super::decode;
use crate::runtime::Invocation;
use crate::runtime::bindings::GuestResult;
use crate::runtime::bindings::imports::http::{self, Request, Response};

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
