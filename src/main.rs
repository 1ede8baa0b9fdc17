//! The `boardcover` command.

// With the Python module, the library names the allocator.
#[cfg(not(feature = "python"))]
#[global_allocator]
static ALLOCATOR: boardcover::cli::CountingAllocator<std::alloc::System> =
    boardcover::cli::CountingAllocator(std::alloc::System);

fn main() -> std::process::ExitCode {
    boardcover::cli::run(std::env::args_os().collect()).into()
}
