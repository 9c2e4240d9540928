//! Ranking a corpus and publishing the result as a version.

mod budget;
mod cache;
mod crashes;
mod histories;
mod publishing;
mod regrouping;
