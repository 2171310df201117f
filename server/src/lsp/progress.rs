//! Shows a run's progress in the editor, which can cancel it there.

use std::time::Duration;

use tokio::sync::watch;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::ProgressToken;

use super::extensions::NAME;

/// The least time between two reports. A run that is quicker than this shows nothing.
const INTERVAL: Duration = Duration::from_millis(300);

/// The editor's indicator ends when this is dropped.
pub struct Progress {
    pub token: ProgressToken,
    latest: watch::Sender<(u32, String)>,
}

impl Progress {
    /// Without a client, nothing is shown.
    pub fn new(run_number: u64, client: Option<Client>) -> Self {
        let token = ProgressToken::String(format!("{NAME}/{run_number}"));
        let (latest, news) = watch::channel((0, "reading the project".to_owned()));
        if let Some(client) = client {
            tokio::spawn(show(client, token.clone(), news));
        }
        Self { token, latest }
    }

    pub fn advance(&self, done: f64, activity: String) {
        // The protocol wants a percentage that never falls.
        self.latest.send_modify(|latest| *latest = (latest.0.max((done.min(1.0) * 100.0) as u32), activity));
    }
}

async fn show(client: Client, token: ProgressToken, mut news: watch::Receiver<(u32, String)>) {
    tokio::time::sleep(INTERVAL).await;
    if news.has_changed().is_err() || client.create_work_done_progress(token.clone()).await.is_err() {
        return;
    }
    let (percentage, activity) = news.borrow_and_update().clone();
    let indicator = client.progress(token, "Mutants").with_message(activity).with_percentage(percentage);
    let indicator = indicator.with_cancel_button().begin().await;
    while news.changed().await.is_ok() {
        let (percentage, activity) = news.borrow_and_update().clone();
        indicator.report_with_message(activity, percentage, None).await;
        tokio::time::sleep(INTERVAL).await;
    }
    indicator.finish().await;
}
