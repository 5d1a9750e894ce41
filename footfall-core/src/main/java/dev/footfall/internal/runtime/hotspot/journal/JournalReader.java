package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.bytes.Allowance;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.GivenName;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.Compilation.Landmarks;
import dev.footfall.internal.runtime.hotspot.Compilation.State;
import dev.footfall.internal.runtime.hotspot.InlineScope;
import dev.footfall.internal.runtime.hotspot.JavaMethod;
import dev.footfall.internal.runtime.hotspot.JavaMethod.Line;
import dev.footfall.internal.runtime.hotspot.ScopeTable;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms.Load;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Decodes what {@link JournalWriter} encodes. */
final class JournalReader {

  /** HotSpot stops inlining at under 300 levels. */
  private static final int DEEPEST_INLINING = 1024;

  /** A function's entry of a few bytes joins two texts, which others share. */
  private static final int NAMES_PER_BYTE = 32;

  private static final String POOL_OF_CARRIERS = "virtual threads";

  private final Consumer<GivenName> threads;
  private final Diagnostics diagnostics;
  private final List<JavaMethod> methods = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<SourceFrame> functions = new ArrayList<>();
  private final List<Outline> outlines = new ArrayList<>();
  private final List<Load> loads = new ArrayList<>();
  private final UnreadCode unread = new UnreadCode();
  private final Set<Integer> recordingAllInlining = new HashSet<>();

  private final Allowance names;

  private JournalReader(Bytes journal, Consumer<GivenName> threads, Diagnostics diagnostics) {
    names = new Allowance(journal.size(), NAMES_PER_BYTE);
    this.threads = threads;
    this.diagnostics = diagnostics;
  }

  /** The entries before the first damage. Those of a kind that is not known are skipped. */
  static List<Load> read(Bytes journal, Diagnostics diagnostics) {
    return read(journal, _ -> {}, diagnostics);
  }

  static List<Load> read(Bytes journal, Consumer<GivenName> threads, Diagnostics diagnostics) {
    JournalReader reader = new JournalReader(journal, threads, diagnostics);
    try {
      for (Cursor in = journal.cursor(0); in.hasRemaining(); ) {
        int kind = integer(in);
        reader.entry(kind, in.slice(in.sleb128()).cursor(0));
      }
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; Java frames in later code are left unnamed");
    }
    return reader.loads;
  }

  private void entry(int kind, Cursor in) {
    switch (kind) {
      case Entry.JVM -> jvm(integer(in), in);
      case Entry.REFUSAL ->
          diagnostics.warn(
              "Java frames are left unnamed, but for those in a JIT dump: " + text(in));
      case Entry.METHOD -> methods.add(method(in));
      case Entry.BYTECODES ->
          loads.add(new Load(integer(in), in.sleb128(), bytecodes(in).mapping()));
      case Entry.CODE -> {
        int pid = integer(in);
        loads.add(new Load(pid, in.sleb128(), code(pid, in).mapping()));
      }
      case Entry.CODE_GONE -> loads.add(new Load(integer(in), in.sleb128(), unreadRange(in)));
      case Entry.METHOD_GONE ->
          loads.add(
              new Load(integer(in), in.sleb128(), Mapping.of(in.sleb128(), 1, unread, 0, false)));
      case Entry.TEXT -> texts.add(text(in, (int) in.remaining()));
      case Entry.FUNCTION -> functions.add(function(in));
      case Entry.OUTLINE -> outline(integer(in), in.sleb128(), in);
      case Entry.PLACE -> place(element(in, outlines, outlines.size() - integer(in)), in);
      case Entry.THREAD -> thread(integer(in), in.sleb128(), in);
      default -> {}
    }
  }

  private void thread(int tid, long time, Cursor in) {
    String pool = integer(in) != 0 ? POOL_OF_CARRIERS : null;
    String name = text(in);
    if (!name.isEmpty()) {
      threads.accept(new GivenName(tid, time, name, pool));
    }
  }

  private SourceFrame function(Cursor in) {
    String name = element(in, texts) + element(in, texts);
    if (!names.spend(name.length())) {
      throw in.malformed("its names come to more than " + NAMES_PER_BYTE + " times its size");
    }
    String file = element(in, texts);
    return new SourceFrame(name, file.isEmpty() ? null : file, 0, false);
  }

  private void outline(int pid, long time, Cursor in) {
    Outline.Kind kind = element(in, Outline.KINDS);
    if (kind == Outline.Kind.COARSE_MACHINE_CODE && recordingAllInlining.contains(pid)) {
      kind = Outline.Kind.MACHINE_CODE;
    }
    long start = in.sleb128();
    int size = size(in);
    Outline outline = new Outline(kind, element(in, functions), size);
    outlines.add(outline);
    loads.add(new Load(pid, time, Mapping.ofCode(start, size, outline)));
  }

  private void place(Outline outline, Cursor in) {
    int offset = size(in);
    int size = size(in);
    List<SourceFrame> outermostFirst = new ArrayList<>();
    outermostFirst.add(atLine(outline.function(), integer(in), false));
    while (in.hasRemaining()) {
      outermostFirst.add(atLine(element(in, functions), integer(in), true));
      requireSaneDepth(in, outermostFirst.size() - 1);
    }
    outline.addPlace(offset, size, List.copyOf(outermostFirst.reversed()));
  }

  private static SourceFrame atLine(SourceFrame function, int line, boolean inlined) {
    return new SourceFrame(function.function(), function.file(), line, inlined);
  }

  private static void requireSaneDepth(Cursor in, int depth) {
    if (depth > DEEPEST_INLINING) {
      throw in.malformed("methods are inlined more than " + DEEPEST_INLINING + " deep");
    }
  }

  private void jvm(int pid, Cursor in) {
    loads.add(new Load(pid, in.sleb128(), unreadRange(in)));
    if (integer(in) != 0) {
      recordingAllInlining.add(pid);
    } else {
      recordingAllInlining.remove(pid);
    }
  }

  private Mapping unreadRange(Cursor in) {
    long start = in.sleb128();
    return Mapping.of(start, in.sleb128() - start, unread, start, true);
  }

  private static JavaMethod method(Cursor in) {
    String name = text(in);
    String descriptor = text(in);
    String file = text(in);
    List<Line> lines = new ArrayList<>();
    for (int left = count(in); left > 0; left--) {
      lines.add(new Line(integer(in), integer(in)));
    }
    return new JavaMethod(name, descriptor, file.isEmpty() ? null : file, List.copyOf(lines));
  }

  private Bytecodes bytecodes(Cursor in) {
    return new Bytecodes(element(in, methods), in.sleb128(), in.sleb128(), size(in));
  }

  private BlobCode code(int pid, Cursor in) {
    long start = in.sleb128();
    int frameSize = size(in);
    boolean torn = integer(in) != 0;
    int size = count(in);
    BlobCode.Text text = new BlobCode.Text(in.slice(size).toArray(0, size), torn);
    int method = integer(in);
    Compilation compilation =
        method == Compilation.NONE ? null : compilation(in, element(in, methods, method));
    String name = compilation == null ? text(in) : compilation.method().name();
    List<InlineScope> distinct = scopes(in);
    int[] ends = new int[count(in)];
    InlineScope[] scopes = new InlineScope[ends.length];
    for (int i = 0; i < ends.length; i++) {
      ends[i] = size(in) + (i == 0 ? 0 : ends[i - 1]);
      scopes[i] = element(in, distinct);
    }
    List<Extent> routines = new ArrayList<>();
    for (int left = count(in); left > 0; left--) {
      routines.add(new Extent(text(in), size(in), size(in)));
    }
    List<Integer> catchOffsets = new ArrayList<>();
    for (int left = count(in); left > 0; left--) {
      catchOffsets.add(size(in));
    }
    // The last field is optional. A tiny method may have nothing to record between safepoints.
    boolean onlySafepoints = in.hasRemaining() ? integer(in) != 0 : ends.length > 0;
    ScopeTable table =
        new ScopeTable(ends, scopes, onlySafepoints && !recordingAllInlining.contains(pid));
    Blob blob = new Blob(name, start, size, frameSize, compilation);
    return new BlobCode(blob, text, table, List.copyOf(routines), List.copyOf(catchOffsets));
  }

  private static Compilation compilation(Cursor in, JavaMethod method) {
    int id = integer(in);
    int tier = integer(in);
    State state = integer(in) != 0 ? State.IN_USE : State.NOT_ENTRANT;
    int osrBci = integer(in);
    int savedPcOffset = integer(in);
    Landmarks landmarks =
        new Landmarks(
            integer(in),
            integer(in),
            integer(in),
            integer(in),
            integer(in),
            integer(in),
            integer(in),
            integer(in));
    return new Compilation(id, tier, state, method, osrBci, landmarks, savedPcOffset);
  }

  private List<InlineScope> scopes(Cursor in) {
    List<InlineScope> distinct = new ArrayList<>();
    List<Integer> depths = new ArrayList<>();
    for (int left = count(in); left > 0; left--) {
      JavaMethod method = element(in, methods);
      int bci = integer(in);
      int caller = integer(in);
      depths.add(caller == Compilation.NONE ? 0 : element(in, depths, caller) + 1);
      requireSaneDepth(in, depths.getLast());
      distinct.add(
          new InlineScope(
              method, bci, caller == Compilation.NONE ? null : element(in, distinct, caller)));
    }
    return distinct;
  }

  private static <T> T element(Cursor in, List<T> defined) {
    return element(in, defined, integer(in));
  }

  private static <T> T element(Cursor in, List<T> defined, int number) {
    if (number < 0 || number >= defined.size()) {
      throw in.malformed("number " + number + " refers to nothing");
    }
    return defined.get(number);
  }

  private static String text(Cursor in) {
    return text(in, count(in));
  }

  private static String text(Cursor in, int length) {
    return in.slice(length).string(0, length);
  }

  private static int count(Cursor in) {
    return in.count(in.sleb128(), 1);
  }

  private static int size(Cursor in) {
    int size = integer(in);
    if (size < 0) {
      throw in.malformed("a size is negative");
    }
    return size;
  }

  private static int integer(Cursor in) {
    return (int) in.sleb128();
  }
}
