//! How long the pages under "Explore" take.

use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Bench;
use super::server::{Server, agent, percentiles};

const REQUESTS: usize = 20;
/// `AREA` stands for an area's name, `RARE` for a term near rank 5,000, and `DOCUMENT` for a key.
const PAGES: [&str; 15] = [
    "news",
    "news?since=1",
    "news.atom",
    "trends",
    "areas",
    "area?area=AREA",
    "terms?area=AREA",
    "term?term=AREA",
    "neighbours?term=RARE",
    "subjects",
    "subjects?term=AREA",
    "document?document=DOCUMENT",
    "gaps",
    "place?term=RARE",
    "place?term=unseen+RARE",
];

pub(super) fn explore(bench: &Bench, tagged: &str, thesaurus: &str) -> Result<()> {
    bench.termbase(&["run", tagged, "--min-frequency", "3"])?;
    bench.termbase(&["refresh", "--force"])?;
    bench.termbase(&["thesaurus", "load", thesaurus])?;
    let refresh = bench.termbase(&["refresh"])?;
    println!("the first refresh with the thesaurus: {refresh}");
    refresh.print_stages();
    // Tagged files have no dates, so they get twenty years. A tenth of them count as newly loaded.
    bench.sql(
        "UPDATE termbase_data.document SET published = make_date(2000 + (document_id % 20)::integer, 1, 1);
         UPDATE termbase_data.document
         SET ingested_at = (SELECT created_at FROM termbase_data.version WHERE number = 2)
         WHERE document_id % 100 < 10",
    )?;
    time_pages(bench)
}

fn time_pages(bench: &Bench) -> Result<()> {
    let areas = bench.listing(&["areas"])?;
    let ranked = bench.listing(&["terms", "--limit", "5000"])?;
    let documents = bench.listing(&["documents"])?;
    let encoded = |text: &Value| {
        let bytes = text.as_str().unwrap_or_default().as_bytes();
        String::from_iter(url::form_urlencoded::byte_serialize(bytes))
    };
    let (server, agent) = (Server::start(bench, &[])?, agent());
    for page in PAGES {
        let rows = (areas.iter().cycle())
            .zip(ranked.iter().rev())
            .zip(&documents);
        let times = rows.take(REQUESTS).map(|((area, rare), document)| {
            let path = (page.replace("AREA", &encoded(&area["area"])))
                .replace("RARE", &encoded(&rare["term"]))
                .replace("DOCUMENT", &encoded(&document["document"]));
            let started = Instant::now();
            let answer = agent.get(format!("{}{path}", server.url)).call();
            answer.context(path)?.body_mut().read_to_string()?;
            Ok(started.elapsed().as_secs_f64() * 1e3)
        });
        let times: Vec<f64> = times.collect::<Result<_>>()?;
        let (first, [median, slowest]) = (times[0], percentiles(times));
        println!(
            "{page}: first {first:.0} ms, median {median:.0} ms, at most {slowest:.0} ms (target: 1 s)"
        );
    }
    Ok(())
}
