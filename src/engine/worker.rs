//! One thread's queues and batch, and the round that everything else repeats.

use super::{
    kernel::{Batch, Kernel, OWNERS},
    queue::Queues,
};
use crate::sys::{Cpu, Lanes, Task};

/// The nodes that a round took from one owner, and the children that they had.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub expanded: u32,
    pub generated: u32,
}

pub(super) struct Worker<'a, K: Kernel> {
    pub kernel: &'a K,
    pub queues: Queues<K::Node>,
    batch: Batch<K::Node, K::Scratch>,
    cpu: Cpu,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(kernel: &'a K, cpu: Cpu) -> Self {
        Self { kernel, queues: Queues::new(), batch: Batch::new(), cpu }
    }

    pub fn push(&mut self, node: &K::Node) {
        self.queues.push(self.kernel.key(node), node);
    }

    /// Expands up to its share of each owner's best nodes, and queues their children.
    pub fn round(&mut self, shares: [usize; OWNERS]) -> [Tally; OWNERS] {
        let mut tallies = [Tally::default(); OWNERS];
        self.cpu.run(Round { worker: self, shares, tallies: &mut tallies });
        tallies
    }
}

struct Round<'a, 'k, K: Kernel> {
    worker: &'a mut Worker<'k, K>,
    shares: [usize; OWNERS],
    tallies: &'a mut [Tally; OWNERS],
}

impl<K: Kernel> Task for Round<'_, '_, K> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Worker { kernel, queues, batch, .. } = self.worker;
        let mut count = 0;
        for (owner, tally) in self.tallies.iter_mut().enumerate() {
            tally.expanded = queues.take(owner, self.shares[owner], &mut batch.parents[count..]) as u32;
            count += tally.expanded as usize;
        }

        let children = kernel.expand::<L>(batch, count);
        for (child, &key) in batch.children[..children].iter().zip(&batch.keys) {
            queues.push(key, child);
        }

        let mut first = 0;
        for tally in self.tallies {
            tally.generated = batch.degrees[first..][..tally.expanded as usize].iter().sum();
            first += tally.expanded as usize;
        }
    }
}
