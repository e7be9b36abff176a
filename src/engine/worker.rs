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
    /// Room for `tighten`.
    kept: Vec<K::Node>,
    cpu: Cpu,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(kernel: &'a K, cpu: Cpu) -> Self {
        Self { kernel, queues: Queues::new(), batch: Batch::new(), kept: Vec::new(), cpu }
    }

    pub fn push(&mut self, node: &K::Node) {
        self.queues.push(&[self.kernel.key(node)], &[*node]);
    }

    /// Lowers the bound of the owner's nodes by `cut` moves, and drops those that are then over it.
    pub fn tighten(&mut self, owner: usize, cut: u32) {
        let Self { kernel, queues, kept, .. } = self;
        let mut len = 0;
        queues.drain(owner, |nodes| {
            kept.resize(kept.len().max(len + nodes.len()), K::Node::default());
            for node in nodes {
                // No branch, since none could be predicted.
                kept[len] = *node;
                len += usize::from(kernel.spare(node) >= cut);
            }
        });
        for node in &kept[..len] {
            let node = K::with_left(*node, K::left(node) - cut);
            queues.push(&[kernel.key(&node)], &[node]);
        }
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
        queues.push(&batch.keys[..children], &batch.children);

        let mut first = 0;
        for tally in self.tallies {
            tally.generated = batch.degrees[first..][..tally.expanded as usize].iter().sum();
            first += tally.expanded as usize;
        }
    }
}
