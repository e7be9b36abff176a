//! The picture of `fifteen bench --plot`: nodes and time against solution length.

use std::collections::BTreeMap;

use fifteen::{Solution, bench::Trial};
use plotters::{coord::Shift, prelude::*};

use super::text;

const FONT: &str = "sans-serif";
/// Okabe and Ito's palette, which stays distinct under colour blindness.
const COLOURS: [RGBColor; 7] = [
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(0, 158, 115),
    RGBColor(86, 180, 233),
    RGBColor(0, 114, 178),
    RGBColor(0, 0, 0),
];

pub fn draw(trials: &[Trial]) -> anyhow::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1040, 480)).into_drawing_area();
    page.fill(&WHITE)?;
    let (charts, foot) = page.split_vertically(455);
    let note = "Dots are boards. Lines join geometric means, up to the first length at which a board reached a limit.";
    foot.draw_text(note, &(FONT, 15).into_font().color(&BLACK.mix(0.7)), (70, 2))?;
    let (left, right) = charts.split_horizontally(520);
    chart(&left, trials, "Nodes generated", |solution| solution.stats.generated as f64, text::count)?;
    chart(&right, trials, "Time", |solution| solution.stats.time.as_secs_f64().max(1e-7), text::seconds)?;
    page.present()?;
    drop((page, charts, foot, left, right));
    Ok(svg)
}

fn chart(
    area: &DrawingArea<SVGBackend, Shift>,
    trials: &[Trial],
    title: &str,
    cost: fn(&Solution) -> f64,
    label: fn(f64) -> String,
) -> anyhow::Result<()> {
    let all = || trials.iter().flat_map(Trial::solutions).flatten();
    let lengths = || all().map(|solution| f64::from(solution.length));
    let across = lengths().reduce(f64::min).unwrap_or(0.0) - 1.0..lengths().fold(0.0, f64::max) + 1.0;
    let up = all().map(cost).reduce(f64::min).unwrap_or(1.0) / 2.0
        ..all().map(cost).reduce(f64::max).unwrap_or(1.0) * 2.0;
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 21))
        .margin(12)
        .x_label_area_size(42)
        .y_label_area_size(58)
        .build_cartesian_2d(across, up.log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 15))
        .x_desc("Solution length")
        .x_label_formatter(&|length| {
            if length.fract() == 0.0 { format!("{length:.0}") } else { String::new() }
        })
        .y_label_formatter(&|&value| label(value))
        .draw()?;

    let is_one_algorithm = trials.iter().all(|trial| trial.search() == trials[0].search());
    for (trial, colour) in trials.iter().zip(COLOURS.into_iter().cycle()) {
        let dots = trial.solutions().flatten().map(|solution| (f64::from(solution.length), cost(solution)));
        chart.draw_series(dots.map(|dot| Circle::new(dot, 2, colour.mix(0.35).filled())))?;
        chart
            .draw_series(LineSeries::new(means(trial, trials, cost), colour.stroke_width(2)))?
            .label(if is_one_algorithm { trial.heuristic() } else { trial.name() })
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 15)).draw()?)
}

/// The geometric mean at each length. Past a board that the trial missed, it would flatter the trial.
fn means(trial: &Trial, trials: &[Trial], cost: fn(&Solution) -> f64) -> Vec<(f64, f64)> {
    let length_of =
        |board: usize| trials.iter().find_map(|other| other.measurements[board].result.as_ref().ok());
    let missed = trial.solutions().enumerate().filter(|(_, solution)| solution.is_none());
    let first_missed = missed.filter_map(|(board, _)| length_of(board)).map(|solution| solution.length).min();
    let mut logs: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
    for solution in trial
        .solutions()
        .flatten()
        .filter(|solution| first_missed.is_none_or(|missed| solution.length < missed))
    {
        logs.entry(solution.length).or_default().push(cost(solution).ln());
    }
    logs.into_iter()
        .map(|(length, logs)| (length.into(), (logs.iter().sum::<f64>() / logs.len() as f64).exp()))
        .collect()
}
