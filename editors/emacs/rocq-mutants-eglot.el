;;; rocq-mutants-eglot.el --- Run rocq-mutants under eglot  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Makes rocq-mutants the server that eglot starts in Proof General's
;; `coq-mode'.  Eglot has no lenses, so the score is in the mode line and
;; the hover, and every command is a code action.

;;; Code:

(require 'eglot)
(require 'rocq-mutants)
(require 'url-parse)
(require 'url-util)

(defclass rocq-mutants-eglot-server (eglot-lsp-server) ()
  :documentation "The rocq-mutants language server.")

(defun rocq-mutants-eglot--contact (&rest _)
  "Tell eglot how to start the server."
  (cons 'rocq-mutants-eglot-server (rocq-mutants--command)))

(add-to-list 'eglot-server-programs '(coq-mode . rocq-mutants-eglot--contact))

(cl-defmethod eglot-initialization-options ((_ rocq-mutants-eglot-server))
  "Pass on the user's settings."
  (rocq-mutants--initialization-options))

(cl-defmethod eglot-client-capabilities ((_ rocq-mutants-eglot-server))
  "Declare our additions to the protocol."
  (plist-put (cl-call-next-method) :experimental rocq-mutants--additions))

(cl-defmethod eglot-handle-notification
  ((server rocq-mutants-eglot-server) (method (eql textDocument/publishDiagnostics))
   &rest parameters &key uri &allow-other-keys)
  "Pass on SERVER, METHOD and PARAMETERS with the accents of URI decoded.
Emacs 30's eglot leaves them as bytes, and then finds no buffer."
  (let* ((decode (lambda (escapes) (save-match-data (decode-coding-string (url-unhex-string escapes) 'utf-8))))
         (decoded (replace-regexp-in-string "\\(?:%[89A-F][[:xdigit:]]\\)+" decode uri t t)))
    (apply #'cl-call-next-method server method (plist-put (copy-sequence parameters) :uri decoded))))

(cl-defmethod eglot-handle-notification
  ((server rocq-mutants-eglot-server) (_ (eql rocq-mutants/status)) &key state message &allow-other-keys)
  "Show STATE and MESSAGE in the buffers of SERVER."
  (rocq-mutants--set-status (eglot--managed-buffers server) state message))

(cl-defmethod eglot-handle-notification
  ((_server rocq-mutants-eglot-server) (_ (eql rocq-mutants/showMutant)) &key title diff &allow-other-keys)
  "Show the DIFF called TITLE."
  (rocq-mutants--show-mutant title diff))

(cl-defmethod eglot-handle-request
  ((_server rocq-mutants-eglot-server) (_ (eql rocq-mutants/askReason)) &key prompt &allow-other-keys)
  "Ask the question PROMPT."
  (rocq-mutants--ask-reason prompt))

(cl-defmethod eglot-handle-request
  ((_server rocq-mutants-eglot-server) (_ (eql window/showDocument)) &key uri selection &allow-other-keys)
  "Go to the line of SELECTION in URI, which older versions of eglot cannot."
  (let ((file (decode-coding-string (url-unhex-string (url-filename (url-generic-parse-url uri))) 'utf-8)))
    (run-at-time 0 nil #'rocq-mutants--visit file (plist-get (plist-get selection :start) :line))
    '(:success t)))

(defun rocq-mutants-eglot--send (server command arguments)
  "Send COMMAND with ARGUMENTS to SERVER, without waiting.
After a wait, Emacs 28 leaves unread what came right behind the answer."
  (jsonrpc-async-request server :workspace/executeCommand `(:command ,(format "%s" command) :arguments ,arguments)
                         :error-fn (lambda (error) (message "%s" (plist-get error :message)))))

;; Up to Emacs 29, this is how eglot runs a code action's command.
(with-suppressed-warnings ((obsolete eglot-execute-command))
  (cl-defmethod eglot-execute-command ((server rocq-mutants-eglot-server) command arguments)
    "Send COMMAND with ARGUMENTS to SERVER."
    (rocq-mutants-eglot--send server command arguments)))

(defun rocq-mutants-eglot--execute (command)
  "Run COMMAND on the current file, if eglot serves it with rocq-mutants."
  (let ((server (eglot-current-server)))
    (when (cl-typep server 'rocq-mutants-eglot-server)
      (rocq-mutants-eglot--send server command (vector (eglot--TextDocumentIdentifier)))
      t)))

(add-hook 'rocq-mutants--executors #'rocq-mutants-eglot--execute)

(provide 'rocq-mutants-eglot)
;;; rocq-mutants-eglot.el ends here
