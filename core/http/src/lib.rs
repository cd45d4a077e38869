//! How tapsight's HTTP clients are set up.

use std::net::IpAddr;

use ureq::config::ConfigBuilder;
use ureq::typestate::AgentScope;

/// Whether a URL's host is this machine, which an office's proxy cannot reach.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The settings that every client starts from. It trusts the system's certificates, and follows the proxy variables
/// unless it is `direct`.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere without CMake")]
pub fn config(direct: bool) -> ConfigBuilder<AgentScope> {
    let config = ureq::Agent::config_builder().user_agent(concat!("tapsight/", env!("CARGO_PKG_VERSION")));
    #[cfg(feature = "tls")]
    let config = {
        use ureq::tls::{RootCerts, TlsConfig};
        // The process's default provider is the host program's to choose.
        let provider = rustls::crypto::ring::default_provider().into();
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
        config.tls_config(tls.build())
    };
    if direct { config.proxy(None) } else { config }
}
