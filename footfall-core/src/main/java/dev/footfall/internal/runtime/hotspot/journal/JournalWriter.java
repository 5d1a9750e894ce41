package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.Compilation.Landmarks;
import dev.footfall.internal.runtime.hotspot.InlineScope;
import dev.footfall.internal.runtime.hotspot.JavaMethod;
import dev.footfall.internal.runtime.hotspot.ScopeTable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * Encodes entries as {@link JournalReader} decodes them. Numbers are signed LEB128. A time is that
 * of the recording from which the entry holds. Not thread-safe.
 */
public final class JournalWriter {
  /** What the recording needs of the code that its samples point to. */
  public enum Detail {
    /** The frames at the addresses of finished call chains, and the code of what is hot. */
    NAMES,
    /** All of it, to unwind copied stacks or to follow branches. */
    ALL_CODE
  }

  private record Function(String name, String file) {
    // Written out, because the generated methods cost tens of milliseconds on first use.
    @Override
    public boolean equals(Object other) {
      return other instanceof Function that && that.name.equals(name) && that.file.equals(file);
    }

    @Override
    public int hashCode() {
      return 31 * name.hashCode() + file.hashCode();
    }
  }

  private final Detail detail;
  private final ByteSink pending = new ByteSink();
  private final Numbering<JavaMethod> methods = new Numbering<>(new IdentityHashMap<>());
  private final Numbering<String> texts = new Numbering<>(new HashMap<>());
  private final Numbering<Function> functions = new Numbering<>(new HashMap<>());
  private int outlines;
  private int file;

  public JournalWriter(Detail detail) {
    this.detail = detail;
  }

  public Detail detail() {
    return detail;
  }

  /** Later entries go to another file, and refer to none before. {@link #take} those first. */
  public void beginFile() {
    methods.restart();
    texts.restart();
    functions.restart();
    outlines = 0;
    file++;
  }

  /** The number of the file that is being written, from 0. */
  public int file() {
    return file;
  }

  public void jvm(int pid, long time, long codeStart, long codeEnd, boolean allInlining) {
    append(Entry.JVM, numbers(new ByteSink(), pid, time, codeStart, codeEnd, allInlining ? 1 : 0));
  }

  public void refusal(String reason) {
    append(Entry.REFUSAL, text(new ByteSink(), reason));
  }

  public void bytecodes(int pid, long time, Bytecodes code) {
    ByteSink out = numbers(new ByteSink(), pid, time, numberOf(code.method()));
    append(Entry.BYTECODES, numbers(out, code.handle(), code.start(), code.size()));
  }

  public void code(int pid, long time, BlobCode code) {
    Blob blob = code.blob();
    Compilation compilation = blob.compilation();
    ByteSink out = numbers(new ByteSink(), pid, time, blob.start(), blob.frameSize());
    numbers(out, code.text().torn() ? 1 : 0, blob.size()).bytes(code.text().bytes());
    if (compilation == null) {
      text(numbers(out, Compilation.NONE), blob.name());
    } else {
      compilation(out, compilation);
    }
    scopes(out, code.scopes());
    numbers(out, code.routines().size());
    for (Extent routine : code.routines()) {
      numbers(text(out, routine.name()), routine.offset(), routine.size());
    }
    numbers(out, code.catchOffsets().size());
    for (int offset : code.catchOffsets()) {
      numbers(out, offset);
    }
    append(Entry.CODE, numbers(out, code.scopes().hasOnlySafepoints() ? 1 : 0));
  }

  /** Returns the number by which places refer to it. */
  public int outline(
      int pid, long time, long start, int size, Outline.Kind kind, SourceFrame function) {
    ByteSink out = numbers(new ByteSink(), pid, time, Outline.KINDS.indexOf(kind), start, size);
    append(Entry.OUTLINE, numbers(out, numberOf(function)));
    return outlines++;
  }

  /** {@code frames} are innermost first, and the last is of the outline's own function. */
  public void place(int outline, int offset, int size, List<SourceFrame> frames) {
    // Most places follow their outline closely, which makes this number small.
    ByteSink out = numbers(new ByteSink(), outlines - outline, offset, size);
    numbers(out, frames.getLast().line());
    for (int i = frames.size() - 2; i >= 0; i--) {
      numbers(out, numberOf(frames.get(i)), frames.get(i).line());
    }
    append(Entry.PLACE, out);
  }

  public void codeGone(int pid, long time, long start, long end) {
    append(Entry.CODE_GONE, numbers(new ByteSink(), pid, time, start, end));
  }

  public void methodGone(int pid, long time, long handle) {
    append(Entry.METHOD_GONE, numbers(new ByteSink(), pid, time, handle));
  }

  public void thread(int tid, long time, String name, boolean isCarrier) {
    append(Entry.THREAD, text(numbers(new ByteSink(), tid, time, isCarrier ? 1 : 0), name));
  }

  /** The entries since the last call. */
  public byte[] take() {
    byte[] entries = pending.toArray();
    pending.clear();
    return entries;
  }

  private void compilation(ByteSink out, Compilation compilation) {
    Landmarks marks = compilation.landmarks();
    numbers(out, numberOf(compilation.method()), compilation.id(), compilation.tier());
    numbers(out, compilation.state() == Compilation.State.IN_USE ? 1 : 0);
    numbers(out, compilation.osrBci(), compilation.savedPcOffset());
    numbers(out, marks.entry(), marks.verifiedEntry(), marks.osrEntry(), marks.frameComplete());
    numbers(out, marks.stubs(), marks.exceptionHandler());
    numbers(out, marks.deoptHandler(), marks.methodHandleDeoptHandler());
  }

  /** The distinct scopes, each after its caller, and then the places that refer to them. */
  private void scopes(ByteSink out, ScopeTable table) {
    IdentityHashMap<InlineScope, Integer> scopeNumbers = new IdentityHashMap<>();
    List<InlineScope> ordered = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      int firstNew = ordered.size();
      for (InlineScope s = table.scope(i);
          s != null && !scopeNumbers.containsKey(s);
          s = s.caller()) {
        ordered.add(firstNew, s);
      }
      for (int number = firstNew; number < ordered.size(); number++) {
        scopeNumbers.put(ordered.get(number), number);
      }
    }
    numbers(out, ordered.size());
    for (InlineScope scope : ordered) {
      int caller = scopeNumbers.getOrDefault(scope.caller(), Compilation.NONE);
      numbers(out, numberOf(scope.method()), scope.bci(), caller);
    }
    numbers(out, table.size());
    for (int i = 0; i < table.size(); i++) {
      int distance = table.end(i) - (i == 0 ? 0 : table.end(i - 1));
      numbers(out, distance, Objects.requireNonNull(scopeNumbers.get(table.scope(i))));
    }
  }

  /** Writes the method's own entry first, if it is new. */
  private int numberOf(JavaMethod method) {
    int number = methods.of(method);
    if (number == Numbering.UNDEFINED) {
      number = methods.define(method);
      ByteSink out = text(text(new ByteSink(), method.name()), method.descriptor());
      numbers(text(out, Objects.requireNonNullElse(method.file(), "")), method.lines().size());
      for (JavaMethod.Line line : method.lines()) {
        numbers(out, line.bci(), line.number());
      }
      append(Entry.METHOD, out);
    }
    return number;
  }

  private int numberOf(SourceFrame frame) {
    Function function =
        new Function(frame.function(), Objects.requireNonNullElse(frame.file(), ""));
    int number = functions.of(function);
    if (number == Numbering.UNDEFINED) {
      number = functions.define(function);
      int split = function.name.lastIndexOf('.') + 1;
      int holder = numberOf(function.name.substring(0, split));
      int name = numberOf(function.name.substring(split));
      append(Entry.FUNCTION, numbers(new ByteSink(), holder, name, numberOf(function.file)));
    }
    return number;
  }

  private int numberOf(String text) {
    int number = texts.of(text);
    if (number == Numbering.UNDEFINED) {
      number = texts.define(text);
      append(Entry.TEXT, new ByteSink().bytes(text.getBytes(StandardCharsets.UTF_8)));
    }
    return number;
  }

  private void append(int kind, ByteSink fields) {
    numbers(pending, kind, fields.size()).bytes(fields);
  }

  private static ByteSink text(ByteSink out, String text) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    return out.sleb128(encoded.length).bytes(encoded);
  }

  private static ByteSink numbers(ByteSink out, long... values) {
    for (long value : values) {
      out.sleb128(value);
    }
    return out;
  }
}
