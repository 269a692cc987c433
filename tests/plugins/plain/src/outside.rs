//! Does what it is told with WASI, and with time and memory.

use std::fmt::Debug;
use std::hint::black_box;

use wasip2::filesystem::types::{Descriptor, DescriptorFlags, OpenFlags, PathFlags};
use wasip2::http::types::{Fields, OutgoingRequest, Scheme};
use wasip2::sockets::network::{IpAddressFamily, IpSocketAddress, Ipv4SocketAddress};
use wasip2::sockets::{instance_network, tcp_create_socket};

use crate::Toolbox;
use crate::exports::acme::toolbox::outside::Guest;

fn words(error: impl Debug) -> String {
    format!("{error:?}")
}

fn open(folder: &str, path: &str, how: OpenFlags, access: DescriptorFlags) -> Result<Descriptor, String> {
    let folders = wasip2::filesystem::preopens::get_directories();
    let (folder, _) = folders.iter().find(|(_, name)| name == folder).ok_or("no such folder")?;
    folder.open_at(PathFlags::SYMLINK_FOLLOW, path, how, access).map_err(words)
}

impl Guest for Toolbox {
    fn fetch(authority: String) -> Result<u16, String> {
        let request = OutgoingRequest::new(Fields::new());
        request.set_scheme(Some(&Scheme::Http)).and(request.set_authority(Some(&authority))).map_err(words)?;
        request.set_path_with_query(Some("/")).map_err(words)?;
        let answer = wasip2::http::outgoing_handler::handle(request, None).map_err(words)?;
        answer.subscribe().block();
        Ok(answer.get().ok_or("no answer")?.map_err(words)?.map_err(words)?.status())
    }

    fn read_file(folder: String, path: String) -> Result<String, String> {
        let file = open(&folder, &path, OpenFlags::empty(), DescriptorFlags::READ)?;
        String::from_utf8(file.read(1000, 0).map_err(words)?.0).map_err(words)
    }

    fn write_file(folder: String, path: String) -> Result<(), String> {
        open(&folder, &path, OpenFlags::CREATE, DescriptorFlags::WRITE)?.write(b"written", 0).map(drop).map_err(words)
    }

    fn connect(port: u16) -> Result<(), String> {
        let socket = tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4).map_err(words)?;
        let address = IpSocketAddress::Ipv4(Ipv4SocketAddress { port, address: (127, 0, 0, 1) });
        socket.start_connect(&instance_network::instance_network(), address).map_err(words)?;
        socket.subscribe().block();
        socket.finish_connect().map(drop).map_err(words)
    }

    fn variables() -> Vec<(String, String)> {
        wasip2::cli::environment::get_environment()
    }

    fn spin(rounds: u64) {
        for round in 0..rounds {
            black_box(round);
        }
    }

    fn fill(mebibytes: u32) -> u32 {
        (black_box(vec![1_u8; (mebibytes as usize) << 20]).len() >> 20) as u32
    }

    fn repeat(times: u32) -> String {
        "a".repeat(times as usize)
    }

    fn name() -> String {
        "outside".into()
    }
}
