//! The cost-aware searches on a map: `cargo run --example terrain`.
//!
//! Each picture shows the route as `*` and the other cells that were expanded as `o`.

use std::{cell::RefCell, collections::HashSet};

use fifteen::search::{self, Control, Cost, Order, Outcome, SearchSpace, Weight};

/// `.` is road, `,` grass, `~` marsh and `#` a wall.
const MAP: [&str; 9] = [
    "......,,,,#.........",
    ".S..,,~~~,#..,,,,...",
    "....,~~~~,#..,###...",
    "..#.,~~~~,,..,..#...",
    "..#.,,~~~~,..,..#...",
    "..#..,,~~,#..,..#.G.",
    "..####,,,,#..,,,#...",
    "..........#.....~...",
    "................~...",
];

type Cell = (usize, usize);

struct Terrain {
    goal: Cell,
    explored: RefCell<HashSet<Cell>>,
}

fn find(mark: char) -> Cell {
    MAP.iter().enumerate().find_map(|(row, line)| Some((row, line.find(mark)?))).expect("it is on the map")
}

fn cost_to_enter((row, column): Cell) -> Option<Cost> {
    match MAP.get(row)?.as_bytes().get(column)? {
        b'#' => None,
        b'~' => Some(5),
        b',' => Some(2),
        _ => Some(1),
    }
}

impl SearchSpace for Terrain {
    type State = Cell;

    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == self.goal
    }

    fn neighbours(&self, &(row, column): &Cell, mut visit: impl FnMut(Cell, Cost)) {
        self.explored.borrow_mut().insert((row, column));
        for next in [
            (row, column + 1),
            (row + 1, column),
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
        ] {
            if let Some(cost) = cost_to_enter(next) {
                visit(next, cost);
            }
        }
    }

    /// The straight line, all on road.
    fn estimate(&self, &(row, column): &Cell) -> Cost {
        (row.abs_diff(self.goal.0) as f64).hypot(column.abs_diff(self.goal.1) as f64) as Cost
    }
}

fn draw(name: &str, terrain: &Terrain, outcome: Outcome<Cell>) {
    let explored = terrain.explored.take();
    let path = match outcome.path {
        Ok(path) => path,
        Err(stop) => return println!("{name}: {stop}\n"),
    };
    println!("{name}: cost {}, {:?}, {} expansions", path.cost, path.guarantee, outcome.stats.expanded);
    for (row, line) in MAP.iter().enumerate() {
        let mark = |(column, ground): (usize, char)| match (row, column) {
            _ if ground.is_alphabetic() => ground,
            cell if path.states.contains(&cell) => '*',
            cell if explored.contains(&cell) => 'o',
            _ => ground,
        };
        println!("  {}", line.char_indices().map(mark).collect::<String>());
    }
    println!();
}

fn main() {
    let (map, start, control) =
        (&Terrain { goal: find('G'), explored: RefCell::default() }, find('S'), Control::default());
    let double = Weight::new(2.0).expect("2 is a weight");
    draw("Dijkstra", map, search::best_first(map, start, Order::Dijkstra, control));
    draw("A*", map, search::best_first(map, start, Order::A_STAR, control));
    draw("Weighted A*", map, search::best_first(map, start, Order::Weighted(double), control));
    draw("Greedy", map, search::best_first(map, start, Order::Greedy, control));
    // These keep no closed list, so on a grid they reach each cell by many routes.
    draw("IDA*", map, search::ida_star(map, start, Weight::ONE, control));
    draw("RBFS", map, search::rbfs(map, start, control));
    draw("SMA* in 200 nodes", map, search::sma_star(map, start, 200, control));
}
