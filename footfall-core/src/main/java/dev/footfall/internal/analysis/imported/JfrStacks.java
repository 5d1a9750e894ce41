package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import org.jspecify.annotations.Nullable;

/** Numbers the stack traces of a JFR recording, with their lines and the kinds of their frames. */
final class JfrStacks {
  private static final CodeFile JAVA = new CodeFile("[java]", null, CodeKind.JIT);
  private static final CodeFile KERNEL = new CodeFile("[kernel.kallsyms]", null, CodeKind.KERNEL);

  /** For what is no code: a class, a thread's state, the mark of a stack that was cut short. */
  private static final CodeFile MARKS = new CodeFile("[JFR]", null, CodeKind.NATIVE);

  /** The JVM adds its address to the name of a lambda's class, which no other run would share. */
  private static final Pattern HIDDEN_CLASS =
      Pattern.compile("(?:(?<=\\$\\$Lambda)\\$\\d+)?[./+]0x\\p{XDigit}{8,16}(?:[./]\\d+)?");

  private static final Map<Character, String> PRIMITIVES =
      Map.of(
          'B', "byte", 'C', "char", 'D', "double", 'F', "float", 'I', "int", 'J', "long", 'S',
          "short", 'Z', "boolean");

  private final ImportedSamples samples;

  // The parser has one object for each within a chunk, and lets go of them after it.
  private final Map<RecordedStackTrace, int[]> paths = new WeakHashMap<>();
  private final Map<RecordedMethod, Method> methods = new WeakHashMap<>();

  private final Map<RecordedClass, String> classes = new WeakHashMap<>();
  private final Map<String, Integer> marks = new HashMap<>();
  private final IntArrayList path = new IntArrayList();

  /** For native code, async-profiler gives the library as the class. */
  private record Method(
      String owner, String name, String qualified, String source, boolean isJava) {}

  JfrStacks(ImportedSamples samples) {
    this.samples = samples;
  }

  /** {@code leaf} is a frame to add at the inner end, such as the class that was allocated. */
  int numberOf(@Nullable RecordedStackTrace trace, @Nullable String leaf) {
    path.elementsCount = 0;
    if (leaf != null) {
      path.add(mark(leaf));
    }
    if (trace != null) {
      path.add(paths.computeIfAbsent(trace, this::locate));
    }
    return samples.stack(path);
  }

  /** As it is written in source: {@code byte[]}. */
  @Nullable String nameOf(@Nullable RecordedClass type) {
    return type == null ? null : classes.computeIfAbsent(type, this::spell);
  }

  private @Nullable String spell(RecordedClass type) {
    String name = type.getName();
    if (name == null) {
      return null;
    }
    samples.charge(name.length());
    int dimensions = name.lastIndexOf('[') + 1;
    String element = name.substring(dimensions);
    if (dimensions > 0 && element.length() == 1) {
      element = PRIMITIVES.getOrDefault(element.charAt(0), element);
    } else if (dimensions > 0 && element.endsWith(";")) {
      element = element.substring(1, element.length() - 1);
    }
    element = element.contains("0x") ? HIDDEN_CLASS.matcher(element).replaceFirst("") : element;
    return element + "[]".repeat(dimensions);
  }

  private int mark(String name) {
    return marks.computeIfAbsent(name, _ -> samples.location(ImportedFrames.named(MARKS, name)));
  }

  private int[] locate(RecordedStackTrace trace) {
    List<RecordedFrame> recorded = trace.getFrames();
    if (recorded.size() > StackLimits.MOST_FRAMES) {
      throw new FootfallException(samples.name() + ": " + StackLimits.TOO_DEEP);
    }
    IntArrayList locations = new IntArrayList();
    List<Frame> frames = new ArrayList<>();
    for (int i = 0; i < recorded.size(); i++) {
      RecordedFrame frame = recorded.get(i);
      Method method = methods.computeIfAbsent(frame.getMethod(), this::methodOf);
      String type = Objects.requireNonNullElse(frame.getType(), "");
      boolean inlined = type.equals("Inlined") && i + 1 < recorded.size();
      if (method.isJava()) {
        int line = Math.max(0, frame.getLineNumber());
        String source = line == 0 ? null : method.source();
        Frame java = new Frame(method.qualified(), method.qualified(), source, line, inlined);
        frames.add(type.equals("Interpreted") ? java.asInterpreted() : java);
      } else {
        String symbol = method.name().isEmpty() ? null : method.name();
        frames.add(new Frame(method.name(), symbol, null, 0, inlined));
      }
      if (!inlined) {
        locations.add(samples.location(new Location(fileOf(method, type), 0, List.copyOf(frames))));
        frames.clear();
      }
    }
    if (trace.isTruncated()) {
      locations.add(mark("[truncated]"));
    }
    return locations.toArray();
  }

  private static CodeFile fileOf(Method method, String frameType) {
    if (frameType.equals("Kernel")) {
      return KERNEL;
    }
    if (method.isJava()) {
      return JAVA;
    }
    return method.owner().isEmpty()
        ? ImportedFrames.NO_FILE
        : new CodeFile(method.owner(), null, CodeKind.NATIVE);
  }

  private Method methodOf(@Nullable RecordedMethod method) {
    if (method == null) {
      return new Method("", "", "", "", false);
    }
    String owner = Objects.requireNonNullElse(nameOf(method.getType()), "");
    String name = Objects.requireNonNullElse(method.getName(), "");
    // async-profiler gives native code a descriptor that no Java method can have.
    String descriptor = Objects.requireNonNullElse(method.getDescriptor(), "");
    boolean isJava = !owner.isEmpty() && !descriptor.endsWith(")L;");
    samples.charge((long) owner.length() + name.length());
    return new Method(owner, name, owner + "." + name, owner.replace('.', '/'), isJava);
  }
}
