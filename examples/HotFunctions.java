import dev.footfall.profiles.*;

void main() {
  Path directory = Path.of("examples/recording");
  Profile profile = new ProfileReader().symbolDir(directory).read(directory.resolve("perf.data"));
  for (FunctionCost function : profile.functions().subList(0, 3)) {
    IO.println(100 * function.self() / profile.weight() + "% " + function.name());
  }
  profile.write(ProfileFormat.HTML, Path.of("profile.html"));
}
