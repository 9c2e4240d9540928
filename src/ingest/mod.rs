//! Loads documents from files, and keeps track of a corpus's sources.

mod announce;
mod duplicates;
mod harvested;
mod identify;
mod language;
mod load;
mod pairs;
mod passages;
mod relocation;
mod removal;
mod report;
mod request;
mod scan;
mod sources;
mod store;
mod tagging;
mod uploads;
mod walk;

pub(crate) use self::announce::announce;
pub(crate) use self::harvested::{HarvestLoader, HarvestedPage, corpus_for_page};
pub(crate) use self::language::{
    built_in_languages, corpus_for, detect, sample_files, select_language,
};
pub(crate) use self::passages::{
    fold_passages, read_documents, shared_sentences, sharing_documents,
};
pub(crate) use self::relocation::move_source;
pub(crate) use self::removal::{remove_documents, remove_source, restore_documents};
pub(crate) use self::report::IngestReport;
pub(crate) use self::request::IngestRequest;
pub(crate) use self::scan::machine_name;
pub(crate) use self::sources::{add_paths, reread_sources};
pub(crate) use self::store::{
    CountedDocuments, NO_MACHINE, SourceOptions, TaggerModel, begin_document_change,
    counted_documents, delete_unused_documents, list_documents, list_sources, page_of_documents,
    removed_documents, save_sources, translations,
};
pub(crate) use self::tagging::{
    LanguageChoice, TaggerChoice, count_mistagged, retag, select_tagger,
};
pub(crate) use self::uploads::{UploadLoader, UploadedFile};
pub(crate) use self::walk::walk_folder;
