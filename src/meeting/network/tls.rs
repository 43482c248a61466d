//! QUIC's settings. A host makes a certificate for one meeting, and a guest trusts the one that its invitation names.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{AckFrequencyConfig, ClientConfig, ServerConfig, TransportConfig, VarInt};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, PeerIncompatible, SignatureScheme};

use super::congestion::CongestionControl;
use crate::meeting::protocol::{Hash, hash_of};

pub const SERVER_NAME: &str = "roomwalk";
const SILENCE_LIMIT_MS: u32 = 6000;
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// In bytes: all that is on its way at once, and the presences that may wait. Older ones are dropped for newer.
const WINDOW: u32 = 4 << 20;
const PRESENCES_WAITING: usize = 6 << 10;
/// By default nearly every presence is acknowledged, in a packet of its own.
/// The congestion window can be as small as three packets, so the third must be acknowledged at once.
const PACKETS_UNACKNOWLEDGED: u32 = 2;
const LONGEST_ACK_DELAY: Duration = Duration::from_millis(100);

/// With the hash of its certificate.
pub fn for_host() -> Result<(ServerConfig, Hash)> {
    let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let (certificate, key) = (made.cert.der(), PrivatePkcs8KeyDer::from(made.signing_key.serialize_der()));
    let mut config = ServerConfig::with_single_cert(vec![certificate.clone()], key.into())?;
    config.transport_config(transport(true));
    Ok((config, hash_of(certificate)))
}

pub fn for_guest(host_key: Hash) -> Result<ClientConfig> {
    #[allow(deprecated, reason = "the other provider needs CMake and NASM to build on Windows")]
    let provider = ring::default_provider();
    let verifier = PinnedCertificate { host_key, algorithms: provider.signature_verification_algorithms };
    let tls = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(false));
    Ok(config)
}

/// The guest opens the one stream of messages, and the host a stream for each file.
fn transport(is_host: bool) -> Arc<TransportConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(PACKETS_UNACKNOWLEDGED.into()).max_ack_delay(Some(LONGEST_ACK_DELAY));
    let mut config = TransportConfig::default();
    config
        .ack_frequency_config(Some(acks))
        .max_concurrent_bidi_streams(u8::from(is_host).into())
        .max_concurrent_uni_streams(if is_host { 0u8 } else { 2 }.into())
        .max_idle_timeout(Some(VarInt::from(SILENCE_LIMIT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .stream_receive_window(WINDOW.into())
        .send_window(WINDOW.into())
        .datagram_send_buffer_size(PRESENCES_WAITING)
        .congestion_controller_factory(Arc::new(CongestionControl));
    config.into()
}

#[derive(Debug)]
struct PinnedCertificate {
    host_key: Hash,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for PinnedCertificate {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let is_pinned = hash_of(certificate) == self.host_key;
        is_pinned.then(ServerCertVerified::assertion).ok_or(CertificateError::UnknownIssuer.into())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
