package dev.footfall.internal.analysis.report;

import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the runtimes say of the functions of one profile. Each is asked about a function once. */
final class FrameTraits {
  /** A set of runtimes is a mask, with a bit for each place in {@link Runtimes#ALL}. */
  static final class Function {
    /** Equal for all the frames of one name in one file, and counted from 0. */
    final int number;

    String language;

    /** The runtime whose language it is in, or 0. */
    int runtime;

    /** The runtimes whose plumbing it is. */
    int serves;

    private final Frame frame;
    private final CodeFile file;

    private Function(int number, Frame frame, CodeFile file) {
      this.number = number;
      this.frame = frame;
      this.file = file;
      if (isMarker(frame.function())) {
        language = Frame.NO_CODE;
      } else {
        language = file.kind() == CodeKind.KERNEL ? Frame.KERNEL : Frame.NATIVE;
      }
    }
  }

  private record Key(String function, @Nullable String sourceFile, CodeFile file) {
    // Written out, because the generated methods are slow until they are compiled.
    @Override
    public int hashCode() {
      return 31 * (31 * function.hashCode() + Objects.hashCode(sourceFile)) + file.hashCode();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key that
          && that.function.equals(function)
          && Objects.equals(that.sourceFile, sourceFile)
          && that.file.path().equals(file.path())
          && that.file.kind() == file.kind();
    }
  }

  private final Map<Key, Function> functions = new HashMap<>();
  private final Map<Key, Integer> numbers = new HashMap<>();
  private final List<Function[]> byLocation = new ArrayList<>();

  FrameTraits(StackProfile profile) {
    for (Location location : profile.locations()) {
      Function[] chain = new Function[location.frames().size()];
      for (int i = 0; i < chain.length; i++) {
        chain[i] = functionOf(location.frames().get(i), location.file());
      }
      byLocation.add(chain);
    }
    boolean endsInClass = profile.metric().event().equals(Lead.ALLOCATIONS);
    for (int stack = 0; endsInClass && stack < profile.stackCount(); stack++) {
      of(profile.location(stack, 0))[0].language = Frame.NO_CODE;
    }
    for (int runtime = 0; runtime < Runtimes.ALL.size(); runtime++) {
      ask(Runtimes.ALL.get(runtime), 1 << runtime);
    }
  }

  /** Innermost first, as the location's frames are. */
  Function[] of(int location) {
    return byLocation.get(location);
  }

  Iterable<Function> all() {
    return functions.values();
  }

  /** One more than the greatest {@link Function#number}. */
  int count() {
    return numbers.size();
  }

  private Function functionOf(Frame frame, CodeFile file) {
    Key key = new Key(frame.function(), frame.sourceFile(), file);
    Function function = functions.get(key);
    if (function == null) {
      int number =
          numbers.computeIfAbsent(new Key(frame.function(), null, file), _ -> numbers.size());
      function = new Function(number, frame, file);
      functions.put(key, function);
    }
    return function;
  }

  /** These say something of the stack, and are in no language. */
  private static boolean isMarker(String function) {
    return function.startsWith("[")
        && (function.startsWith("[off-cpu")
            || WallState.ofFrame(function) != null
            || CutStacks.isMarker(function));
  }

  private void ask(LanguageRuntime runtime, int bit) {
    String language = runtime.language();
    if (language == null) {
      return;
    }
    boolean isPresent = false;
    for (Function function : functions.values()) {
      if (function.language.equals(Frame.NATIVE)
          && runtime.isInLanguage(function.frame, function.file)) {
        function.language = language;
        function.runtime = bit;
        isPresent = true;
      }
    }
    for (Function function : isPresent ? functions.values() : List.<Function>of()) {
      function.serves |= runtime.isPlumbing(function.frame, function.file) ? bit : 0;
    }
  }
}
