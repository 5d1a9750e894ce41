package dev.footfall.inspect;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.SampleSelection;
import dev.footfall.internal.analysis.code.Annotator;
import dev.footfall.internal.analysis.code.Catalog;
import dev.footfall.internal.analysis.code.FileCatalogs;
import dev.footfall.internal.analysis.code.ProcessCatalogs;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens the code of a file, a process or a recording, with options named as {@code footfall
 * inspect}'s and {@code annotate}'s. Not thread-safe.
 */
public final class CodeReader {
  private final ReadSettings settings = new ReadSettings();
  private final List<Path> sourceDirs = new ArrayList<>();
  private final List<String> dsos = new ArrayList<>();
  private Syntax syntax = Syntax.INTEL;
  private boolean source = true;
  private boolean asmRaw;

  /** A reader of Intel syntax with source lines. */
  public CodeReader() {}

  /** Also looks for code in these places, which must exist. May be repeated. */
  public CodeReader sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Has {@link #annotate} count only these samples. */
  public CodeReader select(SampleSelection samples) {
    settings.add(samples);
    return this;
  }

  /**
   * Has an inspector know only functions of the files that this name or glob stands for. May be
   * repeated.
   */
  public CodeReader dso(String name) {
    dsos.add(requireNonNull(name));
    return this;
  }

  /** Says how x86 instructions are spelt. */
  public CodeReader syntax(Syntax chosen) {
    syntax = requireNonNull(chosen);
    return this;
  }

  /** Whether text shows the bytes of each instruction. The default is false. */
  public CodeReader asmRaw(boolean enabled) {
    asmRaw = enabled;
    return this;
  }

  /** Whether source files are read. The default is true. */
  public CodeReader source(boolean enabled) {
    source = enabled;
    return this;
  }

  /** Also looks for source files in this directory, which must exist. May be repeated. */
  public CodeReader sourceDir(Path directory) {
    SymbolPaths.requireDirectory(directory);
    sourceDirs.add(directory);
    return this;
  }

  /** Works on this many threads. The default is one for each core; the result is the same. */
  public CodeReader threads(int count) {
    settings.setThreads(count);
    return this;
  }

  /** Whether a damaged input is a failure instead of a warning. The default is false. */
  public CodeReader strict(boolean enabled) {
    settings.setStrict(enabled);
    return this;
  }

  /** As {@link CodeInspector#ofFile(Path)}, with these options. */
  public CodeInspector openFile(Path file) {
    requireNonNull(file);
    Lister lister = newLister();
    BinaryLocator locator = locator(lister);
    return open(
        () -> FileCatalogs.open(file, locator, lister.context().diagnostics()), null, lister);
  }

  /** Opens a running process, with the functions that it has now. */
  public CodeInspector openProcess(long pid) {
    Lister lister = newLister();
    ProcessCatalogs process =
        new ProcessCatalogs(
            Arguments.recordedId(pid), locator(lister), lister.context().diagnostics());
    try {
      return open(() -> process.snapshot(true), process, lister);
    } catch (RuntimeException e) {
      process.close();
      throw e;
    }
  }

  /**
   * Counts the samples of a recording, a pack or a merged profile by instruction.
   *
   * @throws FootfallException if it is missing or of another kind, or lacks the event
   */
  public AnnotatedCode annotate(Path recording) {
    requireNonNull(recording);
    Lister lister = newLister();
    RecordingReader reader = settings.newReader(lister.context().diagnostics());
    Annotator annotator =
        lister
            .context()
            .read(() ->
                Annotator.of(reader, recording, settings.filter(), lister.disassembler(syntax)));
    return new AnnotatedCode(annotator, lister);
  }

  private CodeInspector open(
      Supplier<Catalog> source, @Nullable ProcessCatalogs process, Lister lister) {
    Stage reading = lister.context().diagnostics().begin("reading code");
    try {
      Catalog catalog = lister.context().read(() -> source.get().within(List.copyOf(dsos)));
      return CodeInspector.of(catalog, process, lister, reading, !dsos.isEmpty());
    } catch (RuntimeException e) {
      reading.close();
      throw e;
    }
  }

  private BinaryLocator locator(Lister lister) {
    return settings.newReader(lister.context().diagnostics()).locator();
  }

  private Lister newLister() {
    SourceFiles sources = source ? new SourceFiles(List.copyOf(sourceDirs)) : null;
    return new Lister(syntax, sources, asmRaw, settings.threads(), settings.newCall());
  }
}
