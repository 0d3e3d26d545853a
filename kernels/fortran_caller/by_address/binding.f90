! Leaves the counts to be passed by address, and gives the function another name in C.
module binding
  use iso_c_binding, only: c_double, c_int
  interface
    subroutine scale_rows(a, weight, rows, cols) bind(C, name="weigh_on_gpu")
      import
      integer(c_int) :: rows, cols
      real(c_double) :: a(rows, cols), weight(rows)
    end subroutine
  end interface
end module
