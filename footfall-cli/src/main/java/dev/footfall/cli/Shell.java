package dev.footfall.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/**
 * The shells that have completion. Each script is a fixed part that works out which command is
 * being typed, and a table of what may follow it.
 */
enum Shell {
  BASH,
  ZSH,
  FISH;

  private static final String BASH_SCRIPT =
      """
      _footfall() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
        local at= word offers= flags=
        # Readline splits --format=top into three words.
        if [[ $current == = ]]; then
          current=
        elif [[ $previous == = ]]; then
          previous=${COMP_WORDS[COMP_CWORD-2]}
        fi
        COMPREPLY=()
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          if [[ $word == -- ]]; then
            [[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return
          fi
          case $at/$word in @PATHS@) at=$at/$word ;; esac
        done
        case "$at $previous" in
      @TABLE@  esac
        [[ $current != -* ]] || offers=$flags
        mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$current")
      }
      complete -o default -F _footfall footfall
      """;

  private static final String ZSH_SCRIPT =
      """
      #compdef footfall
      _footfall() {
        local at= word previous=${words[CURRENT-1]} dashes=${words[(i)--]}
        local -a offers flags
        if (( dashes < CURRENT )); then
          shift dashes words
          (( CURRENT -= dashes ))
          _normal
          return
        fi
        for word in "${(@)words[2,CURRENT-1]}"; do
          case $at/$word in @PATHS@) at=$at/$word ;; esac
        done
        compset -P '--*=' && previous=${words[CURRENT]%%=*}
        case "$at $previous" in
      @TABLE@  esac
        [[ $PREFIX != -* ]] || offers=("${(@)flags}")
        if (( $#offers )); then _describe footfall offers; else _files; fi
      }
      if [[ $funcstack[1] == _footfall ]]; then _footfall "$@"; else compdef _footfall footfall; fi
      """;

  private static final String FISH_SCRIPT =
      """
      function __footfall_at
          set -l at ''
          for word in (commandline -opc)[2..]
              test "$word" = --; and return 1
              contains -- "$at/$word" @PATHS@; and set at "$at/$word"
          end
          test "$at" = "$argv[1]"
      end
      @TABLE@\
      """;

  String script(List<Vocabulary> commands) {
    List<String> paths =
        commands.stream().map(Vocabulary::path).filter(path -> !path.isEmpty()).toList();
    String table = commands.stream().map(this::rows).collect(joining());
    String script =
        switch (this) {
          case BASH -> BASH_SCRIPT;
          case ZSH -> ZSH_SCRIPT;
          case FISH -> FISH_SCRIPT;
        };
    return script
        .replace("@PATHS@", String.join(this == FISH ? " " : "|", paths))
        .replace("@TABLE@", table);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private String rows(Vocabulary command) {
    return this == FISH ? fishRules(command) : cases(command);
  }

  private String cases(Vocabulary command) {
    StringBuilder rows = new StringBuilder();
    for (Vocabulary.Flag flag : command.flags()) {
      if (!flag.values().isEmpty()) {
        String patterns =
            flag.names().stream()
                .map(name -> quoted(command.path() + " " + name))
                .collect(joining("|"));
        List<Vocabulary.Word> values =
            flag.values().stream().map(value -> new Vocabulary.Word(value, "")).toList();
        rows.append("    %s) offers=%s ;;\n".formatted(patterns, list(values)));
      }
    }
    List<Vocabulary.Word> flags =
        command.flags().stream()
            .flatMap(flag ->
                flag.names().stream().map(name -> new Vocabulary.Word(name, flag.description())))
            .toList();
    return rows
        + "    %s*) offers=%s flags=%s ;;\n"
            .formatted(quoted(command.path() + " "), list(command.words()), list(flags));
  }

  private String list(List<Vocabulary.Word> words) {
    if (this == BASH) {
      return quoted(words.stream().map(Vocabulary.Word::text).collect(joining(" ")));
    }
    return words.stream()
        .map(word -> word.text() + (word.description().isEmpty() ? "" : ":" + word.description()))
        .map(this::quoted)
        .collect(joining(" ", "(", ")"));
  }

  private String fishRules(Vocabulary command) {
    String rule = "complete -c footfall -n \"__footfall_at " + quoted(command.path()) + "\"";
    StringBuilder rules = new StringBuilder();
    for (Vocabulary.Word word : command.words()) {
      rules.append("%s -f -a %s -d %s\n".formatted(rule, word.text(), quoted(word.description())));
    }
    for (Vocabulary.Flag flag : command.flags()) {
      rules.append(rule);
      flag.names()
          .forEach(
              name -> rules.append(name.replaceFirst("^--", " -l ").replaceFirst("^-", " -s ")));
      if (!flag.values().isEmpty()) {
        rules.append(" -x -a ").append(quoted(String.join(" ", flag.values())));
      } else if (flag.takesValue()) {
        rules.append(" -r");
      }
      rules.append(" -d ").append(quoted(flag.description())).append('\n');
    }
    return rules.toString();
  }

  private String quoted(String text) {
    String escaped = this == FISH ? text.replace("\\", "\\\\") : text;
    return "'" + escaped.replace("'", "'\\''") + "'";
  }
}
