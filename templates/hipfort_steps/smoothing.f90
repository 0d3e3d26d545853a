! Smooths a row on the GPU, through hipfort and the launcher in kernel.cpp.
module smoothing
  use iso_c_binding
  use hipfort
  use hipfort_check
  implicit none
  interface
    subroutine launch_step(d_from, d_to, n) bind(C, name="launch_step")
      import
      type(c_ptr), value :: d_from, d_to
      integer(c_int), value :: n
    end subroutine
  end interface
contains
  subroutine smooth(u, n, steps)
    integer(c_int), intent(in) :: n, steps
    real(c_double), target, intent(inout) :: u(n)
    ! TODO: allocate two rows on the device, and copy u into one of them.
    ! TODO: make the steps.
    ! TODO: copy the last row back into u, and free both.
  end subroutine
end module
