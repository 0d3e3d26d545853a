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
    type(c_ptr) :: d_u, d_next, spare
    integer(c_size_t) :: bytes
    integer :: step

    bytes = 8_c_size_t * n
    call hipCheck(hipMalloc(d_u, bytes))
    call hipCheck(hipMalloc(d_next, bytes))
    call hipCheck(hipMemcpy(d_u, c_loc(u), bytes, hipMemcpyHostToDevice))
    do step = 1, steps
      call launch_step(d_u, d_next, n)
      spare = d_u; d_u = d_next; d_next = spare
    end do
    call hipCheck(hipMemcpy(c_loc(u), d_u, bytes, hipMemcpyDeviceToHost))
    call hipCheck(hipFree(d_u))
    call hipCheck(hipFree(d_next))
  end subroutine
end module
