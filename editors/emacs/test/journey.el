;;; journey.el --- A user's journey through the bundled example  -*- lexical-binding: t; -*-

;;; Commentary:

;; Run in batch mode in a copy of the example, through `journey-with-eglot'
;; or `journey-with-lsp-mode'.

;;; Code:

(require 'cl-lib)
(require 'flymake)
(require 'rocq-mutants)

(declare-function eglot "eglot")
(declare-function eglot--guess-contact "eglot")
(declare-function eglot-code-actions "eglot")
(declare-function lsp "lsp-mode")
(declare-function lsp-execute-code-action "lsp-mode")
(defvar lsp-auto-guess-root)
(defvar lsp-diagnostics-provider)
(defvar lsp-enable-snippet)
(defvar lsp-headerline-breadcrumb-enable)
(defvar lsp-lens-enable)

(define-derived-mode coq-mode prog-mode "Coq"
  "Stands in for Proof General's mode.")

(defun journey-wait-for (what has-happened)
  "Let Emacs work until the function HAS-HAPPENED says that WHAT has."
  (let ((deadline (+ (float-time) 90)))
    (while (not (funcall has-happened))
      (when (> (float-time) deadline)
        (error "Waited in vain for %s; the status is %S" what rocq-mutants-status))
      (save-current-buffer
        (accept-process-output nil 0.05)
        ;; Emacs in batch mode is never idle.
        (mapc #'timer-event-handler (copy-sequence timer-idle-list))))))

(defun journey-warning ()
  "Return the warning about `false', if it is shown."
  (flymake-start)
  (cl-find-if (lambda (diagnostic)
                (string-search "every proof still passes if this `false` is `true`"
                               (flymake-diagnostic-text diagnostic)))
              (flymake-diagnostics)))

(defun journey-idle-p ()
  "Say whether the server has finished."
  (equal (car rocq-mutants-status) "idle"))

(defun journey-lens ()
  "Return the number of killed mutants in the lens, if one is drawn."
  (cl-loop for overlay in (overlays-in (point-min) (point-max))
           for text = (concat (overlay-get overlay 'before-string) (overlay-get overlay 'after-string))
           when (string-match "\\([0-9]+\\) of [0-9]+ mutants killed" text)
           return (string-to-number (match-string 1 text))))

(defun journey-act (command place start-of-title)
  "Call COMMAND after the text PLACE, and choose the action with START-OF-TITLE."
  (goto-char (point-min))
  (search-forward place)
  (cl-letf ((last-nonmenu-event ?\r)
            ((symbol-function 'completing-read)
             (lambda (_prompt choices &rest _)
               (or (car (all-completions start-of-title choices))
                   (error "No action starts with %s" start-of-title)))))
    (call-interactively command)))

(defun journey (connect code-actions has-lenses)
  "Travel with a client that the function CONNECT starts.
CODE-ACTIONS is its command for those, and HAS-LENSES says if it draws lenses."
  (add-to-list 'auto-mode-alist '("\\.v\\'" . coq-mode))
  (add-hook 'project-find-functions (lambda (folder) (cons 'transient folder)))
  (find-file "Order.v")
  ;; A character outside the basic plane shifts the warning if the two sides count differently.
  (search-forward "(eqb ")
  (insert "(* 𝔹 *) ")
  (save-buffer)
  (funcall connect)
  (journey-wait-for "the warning" (lambda () (and (journey-warning) (journey-idle-p))))
  (let ((warning (journey-warning)))
    (cl-assert (equal (buffer-substring (flymake-diagnostic-beg warning) (flymake-diagnostic-end warning)) "false") t))
  (when has-lenses
    (journey-wait-for "the lens" #'journey-lens))

  (journey-act code-actions "(q x) f" "Show the mutant where this `false` is `true`")
  (journey-wait-for "the diff" (lambda () (get-buffer "*rocq-mutant*")))
  (with-current-buffer "*rocq-mutant*"
    (re-search-forward "^\\+.*(q x) true"))

  (let ((killed-before (journey-lens)))
    (goto-char (point-max))
    (insert (getenv "MISSING_LEMMA"))
    (save-buffer)
    (journey-wait-for "the warning to go" (lambda () (and (not (journey-warning)) (journey-idle-p))))
    (when has-lenses
      (journey-wait-for "the new lens" (lambda () (> (or (journey-lens) 0) killed-before)))))

  (goto-char (point-min))
  (narrow-to-region (line-beginning-position 2) (point-max))
  (journey-act code-actions "(q x) f" "Go to the killing lemma `seen_first_blocked`")
  (journey-wait-for "the jump" (lambda () (looking-at "Lemma seen_first_blocked")))

  (goto-char (point-max))
  (insert "\nDefinition unused := true.\n")
  (save-buffer)
  (journey-wait-for "the warning on the unused definition"
                    (lambda ()
                      (flymake-start)
                      (and (journey-idle-p) (flymake-diagnostics (- (point-max) 20) (point-max)))))
  (cl-letf (((symbol-function 'read-string) (lambda (&rest _) "just trying")))
    (journey-act code-actions "unused" "Skip all")
    (journey-wait-for "the comment"
                      (lambda () (string-search "(* mutants: skip just trying *)\nDefinition unused" (buffer-string)))))

  (dolist (command '(rocq-mutants-analyse-file rocq-mutants-check-again rocq-mutants-analyse-project))
    (setq rocq-mutants-status nil)
    (call-interactively command)
    (journey-wait-for command #'journey-idle-p))

  (write-region "'\\[find-file]' = 1\n" nil "rocq-mutants.toml")
  (journey-wait-for "the complaint about the settings" (lambda () (equal (car rocq-mutants-status) "blocked")))
  (let ((help (get-text-property 0 'help-echo (rocq-mutants--mode-line))))
    (cl-assert (get-text-property 0 'help-echo-inhibit-substitution help) t))
  (cl-assert (string-search "\\[find-file]" (rocq-mutants-describe-status)) t)
  (rocq-mutants-cancel)
  (message "journey complete"))

(defun journey-with-eglot ()
  "Travel with eglot."
  (require 'rocq-mutants-eglot)
  (advice-add 'y-or-n-p :override #'always)
  (journey (lambda () (apply #'eglot (eglot--guess-contact))) #'eglot-code-actions nil))

(defun journey-with-lsp-mode ()
  "Travel with lsp-mode."
  (require 'rocq-mutants-lsp)
  (setq lsp-auto-guess-root t
        lsp-diagnostics-provider :flymake
        lsp-enable-snippet nil
        lsp-headerline-breadcrumb-enable nil
        lsp-lens-enable t)
  (journey #'lsp #'lsp-execute-code-action t))

;;; journey.el ends here
