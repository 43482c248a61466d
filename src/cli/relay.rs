//! `roomwalk relay`.

use std::net::UdpSocket;

use anyhow::{Context, Result};

use super::arguments::RelayArguments;
use crate::meeting::Relay;

/// The relay runs until it is stopped.
pub fn run(RelayArguments { listen }: &RelayArguments) -> Result<()> {
    let socket = UdpSocket::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
    super::print(format!("udp://{}", socket.local_addr()?))?;
    Relay::serve(&socket)
}
