! Tells Fortran how to call the launcher in kernel.cpp.
module binding
  implicit none
  interface
    subroutine scale_rows(a, weight, rows, cols) bind(C, name="scale_rows")
      use iso_c_binding
      implicit none
      ! TODO 1: declare a, weight, rows and cols to match the C++ function.
      ! TODO 2 and TODO 3 are in kernel.cpp.
    end subroutine
  end interface
end module
