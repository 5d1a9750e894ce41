package dev.footfall.internal.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          _ZN2ns1fIiEEvT_.isra.0.cold | void ns::f<int>(int) (.isra.0.cold) | ns::f<int>
          _ZNKR1A3getEv | A::get() const & | A::get
          _ZThn8_N1A1fEv | non-virtual thunk to A::f() | non-virtual thunk to A::f
          _ZTv0_n24_N1AD1Ev | virtual thunk to A::~A() | virtual thunk to A::~A
          _ZZ1fiENKUlvE_clEv | f(int)::'lambda'()::operator()() const | f(int)::'lambda'()::operator()
          _Znwm@plt | operator new(unsigned long)@plt | operator new@plt
          _ZdlPv@@GLIBCXX_3.4 | operator delete(void*)@@GLIBCXX_3.4 | operator delete@@GLIBCXX_3.4
          _Z7größev | größe() | größe
          _RNvCs1_3foo3bar.llvm.12 | foo::bar (.llvm.12) | foo::bar
          _RNvC3foo3bar@plt | foo::bar@plt | foo::bar@plt
          _ZN13_$LT$a..B$GT$1f17h0123456789abcdefE.llvm.7 | <a::B>::f::h0123456789abcdef (.llvm.7) | <a::B>::f
          _ZN1a17h0123456789abcdefEv | a::h0123456789abcdef() | a::h0123456789abcdef
          """)
  void givesADeclarationAndAFrameName(String symbol, String declaration, String frame) {
    assertThat(Demangler.demangle(symbol)).isEqualTo(declaration);
    assertThat(Demangler.functionName(symbol)).isEqualTo(frame);
  }

  @Test
  void namesFramesThatLlvmLeavesMangled() {
    assertThat(Demangler.functionName("_ZNK1AcvSt6vectorIiSaIiEEEv"))
        .isEqualTo("A::operator std::vector<int, std::allocator<int>>");
    assertThat(Demangler.functionName("_ZZZ4mainENK3$_0clIiEEDaT_ENKUlvE_clEv"))
        .isEqualTo("auto main::$_0::operator()<int>(int) const::'lambda'()::operator()");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ".",
        "main",
        "_start",
        "memcpy@plt",
        "_Z",
        "_R",
        "_ZERO",
        "_Z9short",
        "_ZN1a",
        "_ZS5_",
        "_Z99999999999999999999a",
        "_RNvC3foo",
        "_RB_",
        "_Rest@plt"
      })
  void leavesWhatIsNotMangled(String symbol) {
    assertThat(Demangler.demangle(symbol)).isSameAs(symbol);
    assertThat(Demangler.functionName(symbol)).isSameAs(symbol);
  }

  @Test
  void findsTheClassOfAVirtualTable() {
    assertThat(Demangler.vtableType("_ZTVN2ns3BoxIiEE")).isEqualTo("ns::Box<int>");
    assertThat(Demangler.vtableType("_ZTVSt9exception@@GLIBCXX_3.4")).isEqualTo("std::exception");
    assertThat(Demangler.vtableType("_ZTI1A")).isNull();
    assertThat(Demangler.vtableType("_ZTV")).isNull();
    assertThat(Demangler.vtableType("main")).isNull();
  }
}
