package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A sample profile from the true count of every instruction, by callgrind and llvm-profgen. */
final class ExactProfile {
  private static final String CALLS = "calls=";

  private final Map<String, Long> instructions = new TreeMap<>();
  private final Map<String, Long> calls = new TreeMap<>();

  private ExactProfile() {}

  static Path of(TrainedProgram program) throws IOException {
    Bench bench = program.bench();
    Path binary = program.withLines();
    return bench.cached(
        "gain-" + program.name() + "-exact.prof",
        file -> {
          // This valgrind cannot read clang's DWARF 5.
          Path stripped = Path.of(file + ".stripped");
          bench.run(program.llvm("llvm-strip"), "--strip-debug", binary, "-o", stripped);
          Path costs = Path.of(file + ".callgrind");
          bench.run(
              List.of("valgrind", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no"),
              List.of("--compress-pos=no", "--compress-strings=no", "--skip-plt=no"),
              "--callgrind-out-file=" + costs,
              program.training(stripped, 0.15));
          ExactProfile profile = new ExactProfile();
          profile.read(Files.readAllLines(costs), stripped);
          Path counts = Files.writeString(Path.of(file + ".counts"), profile.text());
          bench.run(
              program.llvm("llvm-profgen"),
              List.of("--binary=" + binary, "--unsymbolized-profile=" + counts),
              List.of("--use-offset=false", "--format=text", "--output=" + file));
        });
  }

  /**
   * A line is {@code ADDRESS COUNT}, but after {@code calls=COUNT TARGET} it is the call's place.
   */
  private void read(List<String> lines, Path object) {
    boolean inside = false;
    boolean callsInside = true;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      String[] words = line.replace(CALLS, "").replace("0x", "").split(" ", -1);
      if (line.startsWith("ob=")) {
        inside = line.equals("ob=" + object);
      } else if (line.startsWith("cob=")) {
        callsInside = line.equals("cob=" + object);
      } else if (line.startsWith(CALLS)) {
        String place = lines.get(++i).replace("0x", "").split(" ", -1)[0];
        if (inside && callsInside) {
          calls.merge(place + "->" + words[1], Long.valueOf(words[0]), Long::sum);
        }
        callsInside = true;
      } else if (inside && line.startsWith("0x")) {
        instructions.merge(words[0] + "-" + words[0], Long.valueOf(words[1]), Long::sum);
      }
    }
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (Map<String, Long> section : List.of(instructions, calls)) {
      text.append(section.size()).append('\n');
      section.forEach((key, count) -> text.append(key).append(':').append(count).append('\n'));
    }
    return text.toString();
  }
}
