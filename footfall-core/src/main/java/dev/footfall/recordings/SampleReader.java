package dev.footfall.recordings;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.SampleSelection;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.script.FieldChoice;
import dev.footfall.internal.analysis.script.SampleLister;
import dev.footfall.internal.analysis.script.ScriptOptions;
import dev.footfall.internal.analysis.script.ScriptOptions.Extra;
import dev.footfall.internal.export.script.ScriptWriter;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.facade.StackSettings;
import dev.footfall.profiles.SampleWeight;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads samples one by one. The options are named as {@code footfall script}'s. Not thread-safe.
 */
public final class SampleReader {
  private final ReadSettings settings = new ReadSettings();
  private final StackSettings stacks = new StackSettings();
  private final Set<Extra> extras = EnumSet.of(Extra.CALL_CHAINS);
  private FieldChoice fields = FieldChoice.parse(List.of());
  private int maxStack = Integer.MAX_VALUE;
  private boolean nanoseconds;
  private boolean runTimeAddresses;
  private boolean header;

  /** A reader of the samples of all events, with the fields that {@code perf script} shows. */
  public SampleReader() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public SampleReader sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Keeps only these samples. */
  public SampleReader select(SampleSelection samples) {
    settings.add(samples);
    return this;
  }

  /** Keeps only stacks with a function in whose name the pattern is found. */
  public SampleReader focus(Pattern function) {
    stacks.setFocus(function);
    return this;
  }

  /** Drops stacks with a function in whose name the pattern is found. */
  public SampleReader ignore(Pattern function) {
    stacks.setIgnore(function);
    return this;
  }

  /** Whether inlined functions are frames of unwound stacks. The default is true. */
  public SampleReader inline(boolean enabled) {
    stacks.setInline(enabled);
    return this;
  }

  /** Whether they are frames of frame-pointer chains too. The default is false, as in perf. */
  public SampleReader inlineEverywhere(boolean enabled) {
    show(Extra.ALL_INLINED_FRAMES, enabled);
    return this;
  }

  /** Whether C++ and Rust names are demangled. The default is true. */
  public SampleReader demangle(boolean enabled) {
    stacks.setDemangle(enabled);
    return this;
  }

  /**
   * Chooses fields as {@code perf script -F} does: {@code comm}, or {@code +srcline} and {@code
   * -period} to amend the usual ones. Any other name is an {@link IllegalArgumentException}.
   */
  public SampleReader fields(List<String> names) {
    fields = Arguments.parsed(() -> FieldChoice.parse(names));
    return this;
  }

  /** Whether samples have their callers. The default is true. */
  public SampleReader callGraph(boolean enabled) {
    show(Extra.CALL_CHAINS, enabled);
    return this;
  }

  /** Keeps only this many frames of a chain, inlined ones aside. */
  public SampleReader maxStack(int frames) {
    maxStack = Arguments.within("a number of frames", frames, 0, Integer.MAX_VALUE);
    return this;
  }

  /** Whether times are written in nanoseconds. The default is false. */
  public SampleReader nanoseconds(boolean enabled) {
    nanoseconds = enabled;
    return this;
  }

  /** Whether chains are written with addresses, not offsets. The default is false. */
  public SampleReader runTimeAddresses(boolean enabled) {
    runTimeAddresses = enabled;
    return this;
  }

  /** Whether the text begins with the machine, command and events. The default is false. */
  public SampleReader header(boolean enabled) {
    header = enabled;
    return this;
  }

  /** Whether mappings are written too. The default is false. */
  public SampleReader mmapEvents(boolean enabled) {
    show(Extra.MAPPINGS, enabled);
    return this;
  }

  /** Whether forks, exits and renamings are written too. The default is false. */
  public SampleReader taskEvents(boolean enabled) {
    show(Extra.TASKS, enabled);
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public SampleReader threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public SampleReader strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /**
   * Opens a recording or a pack.
   *
   * @throws FootfallException if it is missing or of another kind, or lacks a chosen field
   */
  public SampleListing read(Path input) {
    requireNonNull(input);
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    ScriptOptions options =
        new ScriptOptions(
            fields,
            stacks.options(settings.filter(), SampleWeight.PERIOD),
            maxStack,
            EnumSet.copyOf(extras));
    return new SampleListing(
        context.read(() -> new SampleLister(reader.open(input), options)),
        new ScriptWriter.Style(nanoseconds, runTimeAddresses),
        header,
        context);
  }

  private void show(Extra extra, boolean wanted) {
    if (wanted) {
      extras.add(extra);
    } else {
      extras.remove(extra);
    }
  }
}
