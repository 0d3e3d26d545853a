! Tells Fortran how to call the launcher in kernel.cpp.
module binding
  implicit none
  interface
    subroutine scale_rows(a, weight, rows, cols) bind(C, name="scale_rows")
      use iso_c_binding
      implicit none
      real(c_double), intent(inout) :: a(*)
      real(c_double), intent(in) :: weight(*)
      integer(c_int), value :: rows, cols
    end subroutine
  end interface
end module
