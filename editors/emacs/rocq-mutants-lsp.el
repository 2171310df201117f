;;; rocq-mutants-lsp.el --- Run rocq-mutants under lsp-mode  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Registers rocq-mutants as an add-on, so that it runs beside any other
;; server for `coq-mode'.

;;; Code:

(require 'lsp-mode)
(require 'rocq-mutants)

(defun rocq-mutants-lsp--status (workspace params)
  "Show the status PARAMS in the buffers of WORKSPACE."
  (rocq-mutants--set-status (lsp--workspace-buffers workspace) (lsp-get params :state) (lsp-get params :message)))

(defun rocq-mutants-lsp--show-mutant (_workspace params)
  "Show the mutant PARAMS."
  (rocq-mutants--show-mutant (lsp-get params :title) (lsp-get params :diff)))

(defun rocq-mutants-lsp--ask-reason (_workspace params)
  "Ask the question PARAMS."
  (rocq-mutants--ask-reason (lsp-get params :prompt)))

(defun rocq-mutants-lsp--show-document (_workspace params)
  "Go to the place PARAMS, which older versions of lsp-mode cannot."
  (run-at-time 0 nil #'rocq-mutants--visit
               (lsp--uri-to-path (lsp-get params :uri))
               (lsp-get (lsp-get (lsp-get params :selection) :start) :line))
  '(:success t))

(defun rocq-mutants-lsp--execute (command &optional arguments)
  "Run COMMAND, if lsp-mode serves this buffer with rocq-mutants.
ARGUMENTS default to the current file."
  (when-let* ((workspace (seq-find (lambda (workspace) (eq (lsp--workspace-server-id workspace) 'rocq-mutants))
                                   (lsp-workspaces))))
    (with-lsp-workspace workspace
      ;; After a wait, version 8 drops what came right behind the answer.
      (lsp-request-async "workspace/executeCommand"
                         `(:command ,command :arguments ,(or arguments (vector (lsp-text-document-identifier))))
                         #'ignore))
    t))

(defun rocq-mutants-lsp--action-handlers ()
  "Return handlers that keep our commands from the buffer's other servers."
  (let ((handlers (make-hash-table :test #'equal)))
    (dolist (verb '("chooseAction" "showMutant" "goToKiller" "addExample" "skip" "testKills" "checkAgain"
                    "analyseFile" "analyseProject"))
      (puthash (concat "rocq-mutants." verb)
               (lambda (action) (rocq-mutants-lsp--execute (lsp-get action :command) (lsp-get action :arguments)))
               handlers))
    handlers))

(add-hook 'rocq-mutants--executors #'rocq-mutants-lsp--execute)

(add-to-list 'lsp-language-id-configuration '(coq-mode . "coq"))

(lsp-register-client
 (make-lsp-client
  :server-id 'rocq-mutants
  :new-connection (lsp-stdio-connection #'rocq-mutants--command)
  :major-modes '(coq-mode)
  :add-on? t
  :initialization-options #'rocq-mutants--initialization-options
  ;; Version 8 counts code points, and does not say so.
  :custom-capabilities `((general . ((positionEncodings . ["utf-32"])))
                         (experimental . ,rocq-mutants--additions))
  :action-handlers (rocq-mutants-lsp--action-handlers)
  :notification-handlers (lsp-ht ("rocq-mutants/status" #'rocq-mutants-lsp--status)
                                 ("rocq-mutants/showMutant" #'rocq-mutants-lsp--show-mutant))
  :request-handlers (lsp-ht ("rocq-mutants/askReason" #'rocq-mutants-lsp--ask-reason)
                            ("window/showDocument" #'rocq-mutants-lsp--show-document))))

(provide 'rocq-mutants-lsp)
;;; rocq-mutants-lsp.el ends here
