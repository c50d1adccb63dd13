//! Shares a kernel's tasks among the cores.
//!
//! A pass has hundreds of steps of a few microseconds each. A work-stealing pool yields its core between them, which
//! costs a whole time slice whenever other programs are running. Here the caller works too, waits only for tasks that
//! a helper has begun, and goes on alone for a while when one of those stalls.

use std::hint::spin_loop;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// How long a thread spins before it sleeps.
const PATIENCE: Duration = Duration::from_micros(300);

struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    count: usize,
    panicked: AtomicBool,
    caller: Thread,
}

static JOB: AtomicPtr<Job> = AtomicPtr::new(ptr::null_mut());
static UNCLAIMED: AtomicUsize = AtomicUsize::new(0);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
/// Held by the one caller that has the helpers. It holds the time until which they are left out.
static RESTING: Mutex<Option<Instant>> = Mutex::new(None);
static HELPERS: LazyLock<Vec<Thread>> = LazyLock::new(|| {
    let spawned = (1..threads()).map(|_| thread::Builder::new().name("kernel".into()).spawn(help));
    spawned.flatten().map(|handle| handle.thread().clone()).collect()
});

/// How many threads share the work.
pub fn threads() -> usize {
    static THREADS: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *THREADS
}

/// Runs `task` for each index below `count`, and returns when all have ended.
pub fn run(count: usize, task: &(dyn Fn(usize) + Sync)) {
    let turn = (count > 1).then(|| RESTING.try_lock().ok()).flatten();
    let Some(mut resting) = turn.filter(|resting| resting.is_none_or(|until| Instant::now() > until)) else {
        return (0..count).for_each(task);
    };
    let started = Instant::now();
    let job = Job { task, count, panicked: AtomicBool::new(false), caller: thread::current() };
    JOB.store(ptr::from_ref(&job).cast_mut().cast(), SeqCst);
    UNFINISHED.store(count, SeqCst);
    UNCLAIMED.store(count, SeqCst);
    HELPERS.iter().take(count - 1).for_each(Thread::unpark);
    let own = work();
    let worked = started.elapsed();
    wait(|| UNFINISHED.load(SeqCst) == 0);
    let waited = started.elapsed() - worked;
    let stalled = waited > 2 * PATIENCE + 3 * worked / own.max(1);
    *resting = stalled.then(|| Instant::now() + (4 * waited).min(Duration::from_millis(100)));
    drop(resting);
    assert!(!job.panicked.load(SeqCst), "a kernel panicked");
}

/// Runs `task` on each of `items`.
pub fn each<T>(items: impl ExactSizeIterator<Item = T> + Send, task: impl Fn(T) + Sync) {
    let (count, items) = (items.len(), Mutex::new(items));
    run(count, &|_| {
        let item = items.lock().unwrap_or_else(PoisonError::into_inner).next();
        item.map(&task);
    });
}

/// Claims and runs tasks until none is left, and counts them.
fn work() -> u32 {
    let mut count = 0;
    while let Ok(left) = UNCLAIMED.fetch_update(SeqCst, Relaxed, |left| left.checked_sub(1)) {
        // SAFETY: `run` keeps its job alive and in `JOB` until every claimed task is counted as finished, below.
        let job = unsafe { &*JOB.load(SeqCst) };
        if catch_unwind(AssertUnwindSafe(|| (job.task)(job.count - left))).is_err() {
            job.panicked.store(true, SeqCst);
        }
        // Only a task that ends with none unclaimed can be the last.
        let caller = (UNCLAIMED.load(SeqCst) == 0).then(|| job.caller.clone());
        if let (1, Some(caller)) = (UNFINISHED.fetch_sub(1, SeqCst), caller) {
            caller.unpark();
        }
        count += 1;
    }
    count
}

fn help() {
    loop {
        let idle = Instant::now();
        while UNCLAIMED.load(SeqCst) == 0 {
            if idle.elapsed() < PATIENCE { spin_loop() } else { thread::park() }
        }
        work();
    }
}

fn wait(done: impl Fn() -> bool) {
    let started = Instant::now();
    while !done() {
        // The timeout covers a helper that saw tasks unclaimed and was then put aside until they had all ended.
        if started.elapsed() < PATIENCE { spin_loop() } else { thread::park_timeout(Duration::from_millis(2)) }
    }
}

/// A table of floats whose tasks each write their own cells.
pub struct Cells<'a> {
    start: *mut f32,
    length: usize,
    _borrow: PhantomData<&'a mut [f32]>,
}

// SAFETY: the only access is `write`, whose callers keep to separate cells.
unsafe impl Sync for Cells<'_> {}

impl<'a> Cells<'a> {
    pub fn new(cells: &'a mut [f32]) -> Self {
        Self { start: cells.as_mut_ptr(), length: cells.len(), _borrow: PhantomData }
    }

    /// Writes sixteen cells from `at`.
    ///
    /// # Safety
    /// No other task may write the same cells.
    #[inline(always)]
    pub unsafe fn write(&self, at: usize, values: [f32; 16]) {
        assert!(at < self.length && 16 <= self.length - at);
        // SAFETY: within the borrowed slice, as just checked, and the caller has these cells to itself.
        unsafe { self.start.add(at).cast::<[f32; 16]>().write(values) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrent_callers_each_get_every_task_run_once() {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let mut counts = [0; 37];
                    (0..500).for_each(|_| each(counts.iter_mut(), |count| *count += 1));
                    assert_eq!(counts, [500; 37]);
                });
            }
        });
    }
}
