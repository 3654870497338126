//! Limits the memory that tree-sitter may allocate. On some sources it needs gigabytes within one step, so the callback
//! that can stop it is never called.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::{Once, mpsc};

use crate::base::Size;

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn calloc(count: usize, size: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
}

thread_local! {
    /// The thread may allocate this much more. What it frees is not given back.
    static BYTES_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
    static GIVE_UP: RefCell<Option<Box<dyn FnOnce()>>> = const { RefCell::new(None) };
}

/// Runs `parse` on a thread of its own, and returns `None` if it allocates more than `budget` in all. C code cannot be
/// unwound, so that thread then sleeps until the grader exits.
pub fn parse_within<T: Send + 'static>(budget: Size, parse: impl FnOnce() -> Option<T> + Send + 'static) -> Option<T> {
    static INSTALLATION: Once = Once::new();
    // SAFETY: This happens before any parser exists, and the blocks still come from C's allocator, which frees them.
    INSTALLATION.call_once(|| unsafe {
        tree_sitter::set_allocator(Some(counted_malloc), Some(counted_calloc), Some(counted_realloc), None)
    });
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let on_overrun = sender.clone();
        GIVE_UP.set(Some(Box::new(move || drop(on_overrun.send(None)))));
        BYTES_LEFT.set(budget.0 as usize);
        let _ = sender.send(parse());
    };
    std::thread::Builder::new().spawn(work).ok()?;
    receiver.recv().ok()?
}

fn spend(bytes: usize) {
    if let Some(left) = BYTES_LEFT.get().checked_sub(bytes) {
        return BYTES_LEFT.set(left);
    }
    if let Some(give_up) = GIVE_UP.take() {
        give_up();
    }
    loop {
        std::thread::park();
    }
}

unsafe extern "C" fn counted_malloc(size: usize) -> *mut c_void {
    spend(size);
    // SAFETY: Any size may be asked for.
    unsafe { malloc(size) }
}

unsafe extern "C" fn counted_calloc(count: usize, size: usize) -> *mut c_void {
    spend(count.saturating_mul(size));
    // SAFETY: Any size may be asked for.
    unsafe { calloc(count, size) }
}

unsafe extern "C" fn counted_realloc(block: *mut c_void, size: usize) -> *mut c_void {
    spend(size);
    // SAFETY: The caller passes a block that C's allocator has returned, or null.
    unsafe { realloc(block, size) }
}
