;;; rocq-mutants.el --- Find weak specifications in Coq and Rocq projects  -*- lexical-binding: t; -*-

;; Version: 0.2.2
;; Package-Requires: ((emacs "28.1"))
;; Keywords: languages, tools
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Runs the rocq-mutants language server beside Proof General.  Load
;; `rocq-mutants-eglot' or `rocq-mutants-lsp'; this file holds what the
;; two share.

;;; Code:

(require 'diff-mode)

(defgroup rocq-mutants nil
  "Find weak specifications in Coq and Rocq projects."
  :group 'tools)

(defcustom rocq-mutants-program "rocq-mutants"
  "The name or the path of the server's binary."
  :type 'string
  :risky t)

(defcustom rocq-mutants-coqbin nil
  "The folder that holds coqc or rocq.
With nil, the server looks in $COQBIN and on the PATH."
  :type '(choice (const nil) directory)
  :risky t)

(defcustom rocq-mutants-settings nil
  "Keys of rocq-mutants.toml that override every project's, as a plist.
For example (:operators \"mcoq\" :explain :json-false).  A list of
values is written as a vector."
  :type 'plist
  :risky t)

(defconst rocq-mutants--additions
  '(:rocqMutants (:showMutant t :askReason t :showDocument t))
  "The experimental capabilities that this package implements.")

(defvar rocq-mutants--executors nil
  "Functions that run a server command on the current file.
Each gets the command's name, and returns nil if its client does not
serve the buffer.")

(defvar-local rocq-mutants-status nil
  "The server's latest state and message for this buffer, as a cons.")

(defconst rocq-mutants--mode-line
  '(rocq-mutants-status (:eval (rocq-mutants--mode-line))))

;;;###autoload
(defun rocq-mutants-analyse-file ()
  "Analyse this file, and keep its results when its buffer is gone."
  (interactive)
  (rocq-mutants--execute "analyseFile"))

;;;###autoload
(defun rocq-mutants-analyse-project ()
  "Analyse every file of this project."
  (interactive)
  (rocq-mutants--execute "analyseProject"))

;;;###autoload
(defun rocq-mutants-check-again ()
  "Check this file's mutants again, whatever is known of them."
  (interactive)
  (rocq-mutants--execute "checkAgain"))

;;;###autoload
(defun rocq-mutants-cancel ()
  "Stop the analysis."
  (interactive)
  (rocq-mutants--execute "cancel"))

;;;###autoload
(defun rocq-mutants-describe-status ()
  "Say what the server is doing, or what stops it."
  (interactive)
  (message "%s" (or (cdr rocq-mutants-status) "rocq-mutants has said nothing of this buffer")))

(defun rocq-mutants--execute (verb)
  "Run the server's command VERB on the current file."
  (unless (run-hook-with-args-until-success 'rocq-mutants--executors (concat "rocq-mutants." verb))
    (user-error "The rocq-mutants server does not run in this buffer")))

(defun rocq-mutants--command ()
  "Return the command line that starts the server."
  (list (or (executable-find rocq-mutants-program)
            (user-error "Cannot find %s: run `cargo install --locked --path server' in a clone of rocq-mutants, \
or set `rocq-mutants-program'" rocq-mutants-program))
        "lsp"))

(defun rocq-mutants--initialization-options ()
  "Return the user's settings as the server takes them."
  `(:coqbin ,(and rocq-mutants-coqbin (expand-file-name rocq-mutants-coqbin)) ,@rocq-mutants-settings))

(defun rocq-mutants--set-status (buffers state message)
  "Show STATE and MESSAGE in the mode lines of BUFFERS."
  (add-to-list 'mode-line-misc-info rocq-mutants--mode-line t)
  (dolist (buffer buffers)
    (when (buffer-live-p buffer)
      (with-current-buffer buffer
        (setq rocq-mutants-status (cons state message))
        (force-mode-line-update)))))

(defun rocq-mutants--mode-line ()
  "Return the status as the mode line shows it."
  (pcase-let ((`(,state . ,message) rocq-mutants-status))
    (if (equal state "blocked")
        ;; The message can quote the user's files, where \[ and \= are not ours to expand.
        (propertize " [mutants blocked]" 'face 'warning
                    'help-echo (propertize message 'help-echo-inhibit-substitution t))
      (format " [%s]" message))))

(defun rocq-mutants--show-mutant (title diff)
  "Show the unified DIFF of the mutant called TITLE."
  (with-current-buffer (get-buffer-create "*rocq-mutant*")
    (let ((inhibit-read-only t))
      (erase-buffer)
      (insert title "\n" diff))
    (diff-mode)
    (setq buffer-read-only t)
    (goto-char (point-min))
    (display-buffer (current-buffer))))

(defun rocq-mutants--ask-reason (prompt)
  "Ask the question PROMPT.  Return nil if the user quits."
  (condition-case nil
      (read-string (concat prompt " "))
    (quit nil)))

(defun rocq-mutants--visit (file line)
  "Go to LINE of FILE, counted from 0, and leave a mark behind."
  (push-mark nil t)
  (pop-to-buffer-same-window (find-file-noselect file))
  (widen)
  (goto-char (point-min))
  (forward-line line))

(provide 'rocq-mutants)
;;; rocq-mutants.el ends here
