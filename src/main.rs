#[global_allocator]
static ALLOCATOR: termbase::Allocator = termbase::Allocator;

/// By default mimalloc keeps freed memory for seconds. A refresh frees one large table as it fills
/// the next, so that would add a sixth to its peak.
const MILLISECONDS_TO_KEEP_FREED_MEMORY: std::ffi::c_long = 25;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(
        mimalloc::sys::mi_option_purge_delay,
        MILLISECONDS_TO_KEEP_FREED_MEMORY,
    );
    termbase::main()
}
