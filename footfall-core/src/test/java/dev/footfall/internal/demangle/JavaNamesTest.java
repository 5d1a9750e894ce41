package dev.footfall.internal.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JavaNamesTest {
  @Test
  void aMethodIsNamedByItsClassWhoeverAnnouncedIt() {
    assertThat(List.of("La/B$C;f(ILa/D;)[I", "int[] a.B$C.f(int, a.D)"))
        .extracting(Demangler::functionName)
        .containsOnly("a.B$C.f");
    assertThat(Demangler.functionName("void A.<init>()@2")).isEqualTo("A.<init>@2");
  }

  @Test
  void otherNamesStayAsTheyAre() {
    assertThat(List.of("main.(*T).f", "StubRoutines (1)", "JS:f a.js(1)", "I2C/C2I adapters(0xa)"))
        .allSatisfy(name -> assertThat(Demangler.functionName(name)).isEqualTo(name));
  }
}
