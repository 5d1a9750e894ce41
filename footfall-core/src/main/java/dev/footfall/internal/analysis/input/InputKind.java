package dev.footfall.internal.analysis.input;

import dev.footfall.internal.analysis.imported.CpuProfileReader;
import dev.footfall.internal.analysis.imported.FoldedReader;
import dev.footfall.internal.analysis.imported.GperftoolsReader;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.imported.JfrFile;
import dev.footfall.internal.analysis.imported.PprofReader;
import dev.footfall.internal.analysis.imported.ScriptReader;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.pt.SyncPoints;
import dev.footfall.internal.pt.TraceBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The formats of inputs, in the order in which they are tried. Each has what a message calls it,
 * its test and, if it brings its own names, its reader.
 */
@SuppressWarnings("ImmutableEnumChecker") // tests and readers are static methods
public enum InputKind {
  RECORDING_DIRECTORY("a directory", Form.OTHER, _ -> false),
  PERF_DATA("a perf.data recording", Form.BINARY, PerfData::hasMagic),
  PACK("a pack", Form.BINARY, Pack::hasMagic),
  MERGE("a merged profile", Form.BINARY, MergeFile::hasMagic),
  ELF("an ELF file", Form.BINARY, ElfFile::isElf),
  JIT_DUMP("a JIT dump", Form.BINARY, JitDump::hasMagic),
  JFR("a JFR recording", Form.BINARY, JfrFile::recognizes, JfrFile::read),
  GPERFTOOLS(
      "a gperftools profile", Form.BINARY, GperftoolsReader::recognizes, GperftoolsReader::read),
  RAW_TRACE("a raw Intel PT trace", Form.BINARY, InputKind::hasSyncPoint),
  PPROF("a pprof profile", Form.BINARY, PprofReader::recognizes, PprofReader::read),
  CPU_PROFILE("a V8 CPU profile", Form.TEXT, CpuProfileReader::recognizes, CpuProfileReader::read),
  BRANCH_COUNTS("a text of branch counts", Form.TEXT, InputKind::hasCountedRange),
  SCRIPT_TEXT("perf script text", Form.TEXT, PerfScript::recognizes, ScriptReader::read),
  FOLDED("a file of folded stacks", Form.TEXT, FoldedReader::recognizes, FoldedReader::read),
  OTHER("something else", Form.OTHER, _ -> false);

  private enum Form {
    BINARY,
    TEXT,
    OTHER
  }

  private interface Test {
    boolean passes(Bytes content);
  }

  private interface Reader {
    ImportedSamples read(Bytes content, Diagnostics diagnostics);
  }

  private static final int BYTES_TO_FIND_PACKETS = 1 << 16;
  private static final int BYTES_TO_TELL_TEXT = 512;
  private static final int LINES_TO_FIND_COUNTS = 16;

  private final String description;
  private final Form form;
  private final Test test;
  private final @Nullable Reader reader;

  InputKind(String description, Form form, Test test) {
    this(description, form, test, null);
  }

  InputKind(String description, Form form, Test test, @Nullable Reader reader) {
    this.description = description;
    this.form = form;
    this.test = test;
    this.reader = reader;
  }

  /** Whether it holds perf's records, so that its code image can be built. */
  public boolean isRecording() {
    return this == RECORDING_DIRECTORY || this == PERF_DATA || this == PACK;
  }

  /** Whether it is a profile that {@link Input#namedSamples} reads. */
  public boolean hasOwnNames() {
    return reader != null;
  }

  @Override
  public String toString() {
    return description;
  }

  static @Nullable InputKind ofBinary(Bytes content) {
    return first(Form.BINARY, content);
  }

  static InputKind ofText(Bytes text) {
    boolean isText = text.indexOf(0, 0, Math.min(text.size(), BYTES_TO_TELL_TEXT)) < 0;
    InputKind kind = isText ? first(Form.TEXT, text) : null;
    // These two have no signature, so other tools' texts can pass for them.
    boolean isGuess = kind == SCRIPT_TEXT || kind == FOLDED;
    return kind == null || (isGuess && ForeignFormats.mimicsProfile(text)) ? OTHER : kind;
  }

  @Nullable ImportedSamples read(Bytes content, Diagnostics diagnostics) {
    return reader == null ? null : reader.read(content, diagnostics);
  }

  private static @Nullable InputKind first(Form form, Bytes content) {
    for (InputKind kind : values()) {
      if (kind.form == form && kind.test.passes(content)) {
        return kind;
      }
    }
    return null;
  }

  private static boolean hasSyncPoint(Bytes content) {
    Bytes start = content.slice(0, Math.min(content.size(), BYTES_TO_FIND_PACKETS));
    return new SyncPoints(new TraceBytes(List.of(start))).atOrAfter(0) != SyncPoints.NONE;
  }

  /** {@code 401000-401010:7} or {@code 401010->401000:7}, as llvm-profgen writes counts. */
  private static boolean hasCountedRange(Bytes text) {
    Lines lines = new Lines(text);
    for (int i = 0; i < LINES_TO_FIND_COUNTS && lines.next(); i++) {
      lines.hex();
      if (!lines.failed() && (lines.skip("->") || lines.skip("-"))) {
        lines.hex();
        boolean hasCount = lines.skip(":");
        lines.decimal();
        if (hasCount && !lines.failed() && !lines.hasRemaining()) {
          return true;
        }
      }
    }
    return false;
  }
}
