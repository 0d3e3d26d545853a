! hipfort's two kinds of interface, and hipBLAS through it.
program fortran
  use iso_c_binding
  use hipfort
  use hipfort_check
  use hipfort_hipblas
  implicit none
  integer, parameter :: n = 1009
  real(c_double), target :: x(n), y(n)
  real(c_double), pointer :: d_x(:)
  type(c_ptr) :: d_y, handle
  integer :: i

  x = [(i, i = 1, n)]
  y = 1
  call hipCheck(hipMalloc(d_x, source=x))
  call hipCheck(hipMalloc(d_y, c_sizeof(y)))
  call hipCheck(hipMemcpy(d_y, c_loc(y), c_sizeof(y), hipMemcpyHostToDevice))
  call hipblasCheck(hipblasCreate(handle))
  call hipblasCheck(hipblasDaxpy(handle, n, 2.0_c_double, c_loc(d_x), 1, d_y, 1))
  call hipCheck(hipMemcpy(c_loc(y), d_y, c_sizeof(y), hipMemcpyDeviceToHost))
  call hipblasCheck(hipblasDestroy(handle))
  call hipCheck(hipFree(d_x))
  call hipCheck(hipFree(d_y))
  if (any(y /= 1 + 2 * x)) error stop "wrong"
  print "(a)", "ok"
end program
