//! The command's allocator. Past a limit, it maps each large block from a temporary file.
//!
//! A ranking jumps about in its tables of words and candidates, so it cannot go through them a part
//! at a time, as it does with the text. Mapped from files, they work unchanged. The system keeps
//! their pages while it has memory to spare, and otherwise drops them, even without swap space.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimalloc::MiMalloc;
use rustix::fs::{FallocateFlags, fallocate, statfs};
use rustix::mm::{self, Advice, MapFlags, ProtFlags};
use rustix::process::{Resource, getrlimit};

/// Smaller blocks always stay in memory. Mapping a block allocates small ones, and would never end
/// if those were mapped too.
const LARGE_BLOCK: usize = 512 << 10;
/// No system has smaller pages, so every mapping is aligned to this.
const MIN_PAGE_SIZE: usize = 4096;
/// The type by which `statfs` marks a file system that lies in memory.
const TMPFS_MAGIC: u64 = 0x0102_1994;

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// From now on, a large block stays in memory only while the process takes less than so many bytes.
///
/// This does nothing if temporary files lie in memory themselves, or if `ulimit -f` would end the
/// process for a large one, or in a program that has another allocator.
pub(crate) fn set_limit(bytes: usize) {
    let is_on_disk = statfs(std::env::temp_dir()).is_ok_and(|it| it.f_type as u64 != TMPFS_MAGIC);
    if is_on_disk && getrlimit(Resource::Fsize).current.is_none() {
        LIMIT.store(bytes, Relaxed);
    }
}

/// Below the limit it is mimalloc, which suits millions of small allocations on all cores.
pub struct Allocator;

// SAFETY: a block is either mimalloc's, or a mapping of its own that has the layout's size and is
// aligned to a page. `is_mapped` tells them apart, so each is freed by what made it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        map_if_past_limit(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        map_if_past_limit(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(size, layout.align());
            let new = match map_if_past_limit(new_layout) {
                Some(mapped) => mapped,
                None if is_mapped(block, layout) => MiMalloc.alloc(new_layout),
                None => return MiMalloc.realloc(block, layout, size),
            };
            if !new.is_null() {
                new.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            new
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            if is_mapped(block, layout) {
                let _ = mm::munmap(block.cast(), layout.size());
            } else {
                MiMalloc.dealloc(block, layout);
            }
        }
    }
}

#[inline]
fn is_mapped(block: *mut u8, layout: Layout) -> bool {
    // SAFETY: mimalloc only looks the address up in its table of pages.
    layout.size() >= LARGE_BLOCK && !unsafe { mimalloc::sys::mi_any_heap_contains(block.cast()) }
}

/// Returns a mapped block of zeros, or `None` if the block is to be in memory.
#[inline]
fn map_if_past_limit(layout: Layout) -> Option<*mut u8> {
    let is_mappable = layout.size() >= LARGE_BLOCK && layout.align() <= MIN_PAGE_SIZE;
    (is_mappable && is_past_limit(layout.size())).then(|| map(layout.size()))?
}

fn is_past_limit(size: usize) -> bool {
    let limit = LIMIT.load(Relaxed);
    limit != usize::MAX && memory_in_use().is_some_and(|used| used + size > limit)
}

/// Returns the bytes in memory that no file backs, or `None` on systems other than Linux.
fn memory_in_use() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("RssAnon:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<usize>().ok()? << 10)
}

/// Maps a new file, which is deleted when it is unmapped. Returns `None` if anything fails.
fn map(size: usize) -> Option<*mut u8> {
    let file = tempfile::tempfile().ok()?;
    // Without reserved space, a disk that fills up later would end the process with SIGBUS.
    fallocate(&file, FallocateFlags::empty(), 0, size as u64).ok()?;
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the system chooses an unused address, and nothing else can open the file.
    unsafe {
        let block = mm::mmap(null_mut(), size, access, MapFlags::SHARED, &file, 0).ok()?;
        // Where memory is short, reading ahead would push out the pages that are needed.
        let _ = mm::madvise(block, size, Advice::Random);
        Some(block.cast())
    }
}

#[cfg(target_os = "linux")]
#[cfg(test)]
mod tests {
    use super::*;

    fn is_in_a_file(block: *mut u8) -> bool {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let start = format!("{:x}-", block.addr());
        (maps.lines()).any(|line| line.starts_with(&start) && line.ends_with("(deleted)"))
    }

    #[test]
    fn a_block_keeps_its_content_as_it_moves_between_memory_and_files() {
        const LARGE: usize = LARGE_BLOCK + 1;
        let layout = |size| Layout::from_size_align(size, 8).unwrap();
        let byte = |at: usize| (at % 251) as u8;
        LIMIT.store(0, Relaxed);
        let (mut block, mut size) = (unsafe { Allocator.alloc_zeroed(layout(LARGE)) }, LARGE);
        assert!(is_in_a_file(block));
        assert!((0..size).all(|at| unsafe { *block.add(at) } == 0));

        let plenty = usize::MAX / 2;
        for (limit, new_size, is_mapped) in [
            (0, 3 * LARGE, true),
            (plenty, 2 * LARGE, false),
            (plenty, 4 * LARGE, false),
            (0, LARGE, true),
            (0, 100, false),
            (0, LARGE_BLOCK, true),
        ] {
            (0..size).for_each(|at| unsafe { *block.add(at) = byte(at) });
            LIMIT.store(limit, Relaxed);
            block = unsafe { Allocator.realloc(block, layout(size), new_size) };
            assert_eq!(is_in_a_file(block), is_mapped, "{new_size} bytes");
            assert!((0..size.min(new_size)).all(|at| unsafe { *block.add(at) } == byte(at)));
            size = new_size;
        }
        unsafe { Allocator.dealloc(block, layout(size)) };
        assert!(!is_in_a_file(block));
    }
}
