//! Streams a stored file, with ranges. It is opened through its root, so no link leads a request elsewhere.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use backlot_shapes::{Error, ErrorKind, Result};
use backlot_store::Place;
use http::{HeaderMap, StatusCode, header};
use tokio::io::{AsyncReadExt, AsyncSeekExt};
use tokio_util::io::ReaderStream;

pub async fn stream(place: &Place, status: StatusCode, request: &HeaderMap) -> Result<Response> {
    let missing = |error: Error| {
        if error.kind == ErrorKind::NOT_FOUND { Error::not_found("There is no such file.") } else { error }
    };
    let mut file = tokio::fs::File::from_std(place.open().await.map_err(missing)?);
    let size = file.metadata().await?.len();
    let asked =
        request.get(header::RANGE).and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
    let (status, length, range) = match asked.map(|ranges| ranges.validate(size)).as_ref().map(Result::as_deref) {
        Some(Ok([range])) => {
            file.seek(std::io::SeekFrom::Start(*range.start())).await?;
            let content_range = format!("bytes {}-{}/{size}", range.start(), range.end());
            (
                StatusCode::PARTIAL_CONTENT,
                range.end() - range.start() + 1,
                Some([(header::CONTENT_RANGE, content_range)]),
            )
        }
        Some(Err(_)) => {
            return Ok((StatusCode::RANGE_NOT_SATISFIABLE, [(header::CONTENT_RANGE, format!("bytes */{size}"))])
                .into_response());
        }
        _ => (status, size, None),
    };
    let kind = mime_guess::from_path(place.absolute()).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    let headers = [
        (header::CONTENT_TYPE, format!("{kind}{charset}")),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::ACCEPT_RANGES, "bytes".into()),
    ];
    Ok((status, headers, range, Body::from_stream(ReaderStream::with_capacity(file.take(length), 1 << 16)))
        .into_response())
}
