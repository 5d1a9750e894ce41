package dev.footfall.internal.diagnostics;

import dev.footfall.Warning;
import dev.footfall.Warning.Severity;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Collects what a job lost, guessed or left out. Thread-safe; a repeated message is kept once. */
public final class Diagnostics {
  private final Set<Warning> messages = new LinkedHashSet<>();
  private final Deque<Stage> stages = new ConcurrentLinkedDeque<>();
  private final @Nullable Diagnostics whole;
  private boolean copiesToWhole;
  private volatile Runnable onIdle = () -> {};

  public Diagnostics() {
    this(null);
  }

  /** For a part of a larger job, which gets a copy of each message and shows the stages. */
  public Diagnostics(@Nullable Diagnostics whole) {
    this(whole, true);
  }

  private Diagnostics(@Nullable Diagnostics whole, boolean copiesToWhole) {
    this.whole = whole;
    this.copiesToWhole = copiesToWhole;
  }

  /** For a part whose stages this shows, and whose messages the caller will pass on. */
  public Diagnostics holdingBack() {
    return new Diagnostics(this, false);
  }

  /** Passes on what was {@linkplain #holdingBack held back}, and from now on every message. */
  public synchronized void release() {
    copiesToWhole = true;
    messages().forEach(message -> add(message.severity(), message.text()));
  }

  public void note(String text) {
    add(Severity.NOTE, text);
  }

  public void warn(String text) {
    add(Severity.WARNING, text);
  }

  public void damage(String text) {
    add(Severity.DAMAGE, text);
  }

  /** The messages so far, oldest first. */
  public synchronized List<Warning> messages() {
    return List.copyOf(messages);
  }

  /** The text of each message so far. */
  public synchronized List<String> texts() {
    List<String> texts = new ArrayList<>();
    messages.forEach(message -> texts.add(message.text()));
    return List.copyOf(texts);
  }

  /** Begins a step whose length is unknown. It lasts until it is closed, or the job ends. */
  public Stage begin(String activity) {
    return begin(activity, 0);
  }

  /** Begins a step that will {@link Stage#advance} by {@code total}. */
  public Stage begin(String activity, long total) {
    if (whole != null) {
      return whole.begin(activity, total);
    }
    Stage stage = new Stage(activity, total, this::end);
    stages.addLast(stage);
    return stage;
  }

  /** The latest step that has not ended. */
  public @Nullable Stage stage() {
    return stages.peekLast();
  }

  /** The action runs when the last open step ends, before the job goes on. */
  public void whenIdle(Runnable action) {
    onIdle = action;
  }

  /** Ends the steps that were left to last until the job's end. */
  public void endStages() {
    stages.forEach(Stage::close);
  }

  private void end(Stage stage) {
    stages.remove(stage);
    if (stages.isEmpty()) {
      onIdle.run();
    }
  }

  public synchronized void add(Severity severity, String text) {
    messages.add(new Warning(severity, text));
    if (whole != null && copiesToWhole) {
      whole.add(severity, text);
    }
  }
}
