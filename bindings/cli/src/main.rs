//! The `tapsight` command.

fn main() -> std::process::ExitCode {
    tapsight_cli::run(std::env::args_os(), &tapsight_cli::Program::native()).into()
}
