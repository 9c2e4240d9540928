/// mimalloc suits ranking, which makes millions of small allocations on all cores.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By default mimalloc keeps freed memory for seconds. A refresh frees one large table as it fills
/// the next, so that would add a sixth to its peak.
#[allow(unsafe_code)]
fn return_freed_memory_soon() {
    const MILLISECONDS: std::ffi::c_long = 25;
    // SAFETY: this only stores a number, and no other thread is running yet.
    unsafe {
        mimalloc::sys::mi_option_set_default(mimalloc::sys::mi_option_purge_delay, MILLISECONDS)
    };
}

fn main() -> std::process::ExitCode {
    return_freed_memory_soon();
    termbase::main()
}
